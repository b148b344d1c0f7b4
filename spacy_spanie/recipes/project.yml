title: A spacy-spanie model
description: >
  Edit schema.yml (fields and their types), config.cfg (the model) and meta.json (the package).
  Then `spacy project run train` converts, trains, evaluates, packages and installs.

vars:
%VARIABLES
  gpu_id: -1
  seed: 0

workflows:
  train: [convert, fit, evaluate, package]

commands:
  - name: convert
    help: Convert and check the labels. The report is corpus/report.txt.
    script:
      - python -m spacy_spanie convert "${vars.data}" corpus --lang ${vars.lang} --schema schema.yml%OPTIONS
    outputs: [corpus/train.spacy, corpus/dev.spacy, corpus/schema.yml]
    no_skip: true

  - name: fit
    help: Train, compile and calibrate.
    script:
      - python -m spacy_spanie train config.cfg corpus training --gpu-id ${vars.gpu_id} --system.seed ${vars.seed}
    deps: [config.cfg, corpus/train.spacy, corpus/dev.spacy, corpus/schema.yml]
    outputs: [training/model-best]

  - name: evaluate
    help: Score each field, and write a page of the errors.
    script:
      - python -m spacy_spanie evaluate training/model-best corpus -o metrics/scores.json --errors metrics/errors.html
    deps: [training/model-best, corpus/dev.spacy]
    outputs: [metrics/scores.json, metrics/errors.html]

  - name: package
    help: Build the wheel and install it.
    script:
      - python -m spacy_spanie package training/model-best packages --meta meta.json --metrics metrics/scores.json --install
    deps: [training/model-best, meta.json, metrics/scores.json]
    no_skip: true
