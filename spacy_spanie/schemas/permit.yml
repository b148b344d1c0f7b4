# A Japanese business permit, as in the synthetic `permit` sample.
fields:
  - {key: permit_number, label: 許可番号}
  - {key: permit_type, label: 許可の種類}
  - {key: holder_name, label: 氏名又は名称}
  - {key: holder_address, label: 住所}
  - {key: representative, label: 代表者}
  - {key: premises_name, label: 営業所の名称}
  - {key: premises_address, label: 営業所の所在地}
  - {key: issue_date, label: 許可年月日, type: date}
  - {key: valid_from, label: 有効期間の開始日, type: date, group: validity}
  - {key: valid_until, label: 有効期限, type: date, group: validity}
  - {key: issuer, label: 許可権者}
  - {key: conditions, label: 許可の条件, wraps: false}
