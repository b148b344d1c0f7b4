# Japanese tender notices. The first 20 labels are the tags of the Bidding corpus.
fields:
  - key: procurement_year
    label: 調達年度
    type: year
    description: The year in which supply starts
  - key: prefecture
    label: 都道府県
    type: text
    description: The prefecture of the place of supply
  - key: bid_subject
    label: 入札件名
    type: text
    many: false
    required: true
    description: The title of the tender
  - key: facility_name
    label: 施設名
    type: text
    description: The facility that is supplied
  - key: demand_address
    label: 需要場所(住所)
    type: text
    description: The address of the place of supply
  - key: procurement_start
    label: 調達開始日
    type: date
    many: false
    group: procurement_period
    description: The first day of the contract
  - key: procurement_end
    label: 調達終了日
    type: date
    many: false
    not_before: announcement_date
    group: procurement_period
    description: The last day of the contract, or the delivery date
  - key: announcement_date
    label: 公告日
    type: date
    many: false
    required: true
    description: The date of the notice
  - key: specification_deadline
    label: 仕様書交付期限
    type: datetime
    many: false
    not_before: announcement_date
    description: The last time to collect the specification
  - key: question_deadline
    label: 質問票締切日時
    type: datetime
    many: false
    not_before: announcement_date
    description: The last time to ask questions
  - key: qualification_deadline
    label: 資格申請締切日時
    type: datetime
    many: false
    not_before: announcement_date
    description: The last time to apply to take part
  - key: bid_deadline
    label: 入札書締切日時
    type: datetime
    many: false
    required: true
    not_before: announcement_date
    description: The last time to hand in a bid
  - key: opening_datetime
    label: 開札日時
    type: datetime
    many: false
    required: true
    not_before: bid_deadline
    description: When the bids are opened
  - key: inquiry_contact
    label: 質問箇所所属/担当者
    type: text
    description: The office and people that answer questions
  - key: inquiry_phone
    label: 質問箇所TEL/FAX
    type: phone
    description: Their phone and fax numbers
  - key: application_address
    label: 資格申請送付先
    type: text
    description: The address for applications
  - key: application_contact
    label: 資格申請送付先部署/担当者名
    type: text
    description: The office and people that take applications
  - key: bid_address
    label: 入札書送付先
    type: text
    description: The address for bids
  - key: bid_contact
    label: 入札書送付先部署/担当者名
    type: text
    description: The office and people that take bids
  - key: opening_place
    label: 開札場所
    type: text
    many: false
    description: Where the bids are opened
  - key: kind
    label: 文書種別
    type: choice
    many: false
    required: true
    choices: [tender, correction, cancellation, award, other]
    off_topic: other
    description: What the document is
  - key: issuer
    label: 発注機関
    type: text
    many: false
    description: The buying body as written, without the official's title or name
  - key: grade
    label: 等級
    type: text
    scale: [A, B, C, D, E]
    description: Each grade that may bid
  - key: estimated_price
    label: 予定価格
    type: money
    many: false
    description: The buyer's estimate, where it is published
  - key: award_method
    label: 落札方式
    type: choice
    many: false
    choices: [lowest_price, overall_evaluation]
    description: How the winner is chosen
