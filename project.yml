title: spacy-spanie
description: >
  Train, evaluate and package models that pull named fields out of long business documents.
  Set a variable like this: `spacy project run train . --vars.bidding_dir /data/bidding`.

vars:
  bidding_dir: assets/bidding
  bidding_url: https://codeload.github.com/DungLe13/bidding-dataset/zip/920e0e5e281b4545cebc7d23fcbc6684b8ed041d
  bidding_sha256: f64da3dc697923ba6484b1ddd63f1d2fbfc0bf3cc6bc83b9de21ccf570eb51c8
  config: spacy_spanie/recipes/ja.cfg
  cuad_dir: assets/cuad
  cuad_url: https://raw.githubusercontent.com/TheAtticusProject/cuad/67faa0e6023b04fcaae6cc09497ab00e5d63a2a2/data.zip
  cuad_sha256: f8161d18bea4e9c05e78fa6dda61c19c846fb8087ea969c172753bc2f45b999a
  cuad_subset: small  # or all: 41 categories and 510 contracts
  cuad_config: spacy_spanie/recipes/values.cfg
  cuad_overlay: configs/contracts.cfg
  sdu_dir: assets/sdu
  sdu_url: https://codeload.github.com/amirveyseh/AAAI-21-SDU-shared-task-1-AI/zip/9e810512b98e1cf034e757d92136c7e64f840d0f
  sdu_sha256: 9a991c5314e81ad9c57a9ed7078ab9b040622bb1a7be1bc408d2b6dceebc642c
  sdu_config: spacy_spanie/recipes/acronyms.cfg
  peer_seconds: 400  # for each peer in `benchmark`: more than `fit` takes
  gpu_id: -1
  seed: 0

directories: [assets, corpus, training, metrics, packages]

# spaCy would rewrite a github.com address to one that serves no archive. `spanie fetch` checks
# these files, since a wrong `checksum` here would not stop a workflow.
assets:
  - dest: assets/bidding.zip
    url: ${vars.bidding_url}
    description: The Bidding corpus (MIT)
  - dest: assets/cuad.zip
    url: ${vars.cuad_url}
    description: CUAD, by The Atticus Project (CC BY 4.0)
    extra: true
  - dest: assets/sdu.zip
    url: ${vars.sdu_url}
    description: The SDU@AAAI-21 acronym corpus (CC BY-NC-SA 4.0, non-commercial)
    extra: true

workflows:
  demo: [fit-demo, show-demo]
  train: [fetch, convert, synthesize, fit, evaluate, package]
  train-cuad: [fetch-cuad, convert-cuad, fit-cuad, evaluate-cuad, package-cuad]
  train-sdu: [fetch-sdu, convert-sdu, fit-sdu, evaluate-sdu, package-sdu]

commands:
  - name: fit-demo
    help: Train a small model on synthetic notices.
    script:
      - python -m spacy_spanie sample bidding corpus/demo.jsonl --count 200
      - python -m spacy_spanie convert corpus/demo.jsonl corpus/demo --lang ja --schema bidding
      - python -m spacy_spanie train spacy_spanie/recipes/ja.cfg corpus/demo training/demo --gpu-id ${vars.gpu_id} --system.seed ${vars.seed} --overlay spacy_spanie/recipes/short.cfg --corpora.train.augmented 0 --training.dropout 0.1 --training.max_steps 550 --training.eval_frequency 550
    deps: [spacy_spanie/recipes/ja.cfg, spacy_spanie/recipes/short.cfg]
    outputs: [training/demo/model-best]

  - name: show-demo
    help: Extract from a synthetic PDF that the model has not seen, and write demo/review.html.
    script:
      - python -m spacy_spanie sample bidding demo/synthetic-notice.pdf --seed 100012
      - python -m spacy_spanie extract training/demo/model-best demo/synthetic-notice.pdf --table -o demo/review.html
    deps: [training/demo/model-best]
    no_skip: true

  - name: fetch
    help: Download the Bidding corpus, unless `bidding_dir` holds it.
    script:
      - python -m spacy_spanie fetch ${vars.bidding_url} "${vars.bidding_dir}" assets/bidding.zip --sha256 ${vars.bidding_sha256} --member train/ca_data/*.xlsx --member dev/ca_data/*.xlsx
    no_skip: true

  - name: convert
    help: Convert the workbooks, and report each span that moved or could not be placed.
    script:
      - python -m spacy_spanie convert "${vars.bidding_dir}" corpus/bidding --lang ja --schema bidding
    deps: ["${vars.bidding_dir}", spacy_spanie/schemas/bidding.yml]
    outputs: [corpus/bidding]

  - name: synthesize
    help: Write the synthetic notices that teach other issuers' conventions.
    script:
      - python -m spacy_spanie sample bidding corpus/synthetic.jsonl --count 1600
    outputs: [corpus/synthetic.jsonl]
    no_skip: true

  - name: fit
    help: Train, compile and calibrate training/bidding/model-best.
    script:
      - python -m spacy_spanie train "${vars.config}" corpus/bidding training/bidding --gpu-id ${vars.gpu_id} --system.seed ${vars.seed} --paths.extra corpus/synthetic.jsonl
    deps: ["${vars.config}", corpus/bidding, corpus/synthetic.jsonl]
    outputs: [training/bidding/model-best]

  - name: evaluate
    help: Score each field on dev, and on test if the corpus has it.
    script:
      - python -m spacy_spanie evaluate training/bidding/model-best corpus/bidding -o metrics/bidding.json --errors metrics/bidding-errors.html
    deps: [training/bidding/model-best, corpus/bidding]
    outputs: [metrics/bidding.json, metrics/bidding-errors.html]

  - name: package
    help: Build the ja_spanie_bidding wheel and install it.
    script:
      - python -m spacy_spanie package training/bidding/model-best packages --meta configs/meta/bidding.json --metrics metrics/bidding.json --install
    deps: [training/bidding/model-best, configs/meta/bidding.json, metrics/bidding.json]
    no_skip: true

  - name: fetch-cuad
    help: Download CUAD, unless `cuad_dir` holds it.
    script:
      - python -m spacy_spanie fetch ${vars.cuad_url} "${vars.cuad_dir}" assets/cuad.zip --sha256 ${vars.cuad_sha256}
    no_skip: true

  - name: convert-cuad
    help: Build CUAD-small, or all of CUAD.
    script:
      - python -m spacy_spanie convert-cuad "${vars.cuad_dir}" corpus/cuad --subset ${vars.cuad_subset} --no-dev
    deps: ["${vars.cuad_dir}", spacy_spanie/schemas/cuad.yml]
    outputs: [corpus/cuad]

  - name: fit-cuad
    help: Train, compile and calibrate training/cuad/model-best.
    script:
      - python -m spacy_spanie train "${vars.cuad_config}" corpus/cuad training/cuad --overlay "${vars.cuad_overlay}" --gpu-id ${vars.gpu_id} --system.seed ${vars.seed}
    deps: ["${vars.cuad_config}", corpus/cuad, "${vars.cuad_overlay}"]
    outputs: [training/cuad/model-best]

  - name: evaluate-cuad
    help: Score the folds and test on the benchmark's fields, which leave `parties` out; then with it.
    script:
      - python -m spacy_spanie evaluate training/cuad/model-best corpus/cuad --exclude parties -o metrics/cuad.json --errors metrics/cuad-errors.html
      - python -m spacy_spanie evaluate training/cuad/model-best corpus/cuad/test.spacy -o metrics/cuad-with-parties.json
    deps: [training/cuad/model-best, corpus/cuad]
    outputs: [metrics/cuad.json, metrics/cuad-errors.html, metrics/cuad-with-parties.json]

  - name: package-cuad
    help: Build the en_spanie_cuad wheel and install it.
    script:
      - python -m spacy_spanie package training/cuad/model-best packages --meta configs/meta/cuad.json --metrics metrics/cuad.json --install
    deps: [training/cuad/model-best, configs/meta/cuad.json, metrics/cuad.json]
    no_skip: true

  - name: fetch-sdu
    help: Download the SDU acronym corpus, unless `sdu_dir` holds it.
    script:
      - python -m spacy_spanie fetch ${vars.sdu_url} "${vars.sdu_dir}" assets/sdu.zip --sha256 ${vars.sdu_sha256} --member dataset/train.json --member dataset/dev.json
    no_skip: true

  - name: convert-sdu
    help: Convert the sentences, in their given tokens.
    script:
      - python -m spacy_spanie convert-sdu "${vars.sdu_dir}" corpus/sdu
    deps: ["${vars.sdu_dir}", spacy_spanie/schemas/acronyms.yml]
    outputs: [corpus/sdu]

  - name: fit-sdu
    help: Train, compile and calibrate training/sdu/model-best.
    script:
      - python -m spacy_spanie train "${vars.sdu_config}" corpus/sdu training/sdu --gpu-id ${vars.gpu_id} --system.seed ${vars.seed}
    deps: ["${vars.sdu_config}", corpus/sdu]
    outputs: [training/sdu/model-best]

  - name: evaluate-sdu
    help: Report the SDU score on dev, and on test if it is there; write predictions.
    script:
      - python -m spacy_spanie evaluate training/sdu/model-best corpus/sdu -o metrics/sdu.json --errors metrics/sdu-errors.html
      - python -m spacy_spanie predict-sdu training/sdu/model-best "${vars.sdu_dir}" metrics/sdu
    deps: [training/sdu/model-best, corpus/sdu]
    outputs: [metrics/sdu.json, metrics/sdu-errors.html, metrics/sdu]

  - name: package-sdu
    help: Build the en_spanie_acronyms wheel and install it.
    script:
      - python -m spacy_spanie package training/sdu/model-best packages --meta configs/meta/sdu.json --metrics metrics/sdu.json --install
    deps: [training/sdu/model-best, configs/meta/sdu.json, metrics/sdu.json]
    no_skip: true

  - name: benchmark
    help: Time the model beside the paper's recipe, BERT-QA and the peers. Run `train` first.
    script:
      - python -m benchmarks.peers corpus/bidding corpus/synthetic.jsonl training/peers ${vars.peer_seconds}
      - python -m benchmarks.speed training/bidding/model-best corpus/bidding training/peers metrics/speed.json
    deps: [training/bidding/model-best, corpus/bidding]
    no_skip: true
