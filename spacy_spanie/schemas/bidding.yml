# Japanese tender notices. The labels are the tags of the Bidding corpus.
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
    group: procurement_period
    description: The first day of the contract
  - key: procurement_end
    label: 調達終了日
    type: date
    group: procurement_period
    description: The last day of the contract, or the delivery date
  - key: announcement_date
    label: 公告日
    type: date
    description: The date of the notice
  - key: specification_deadline
    label: 仕様書交付期限
    type: datetime
    description: The last time to collect the specification
  - key: question_deadline
    label: 質問票締切日時
    type: datetime
    description: The last time to ask questions
  - key: qualification_deadline
    label: 資格申請締切日時
    type: datetime
    description: The last time to apply to take part
  - key: bid_deadline
    label: 入札書締切日時
    type: datetime
    description: The last time to hand in a bid
  - key: opening_datetime
    label: 開札日時
    type: datetime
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
    description: Where the bids are opened
