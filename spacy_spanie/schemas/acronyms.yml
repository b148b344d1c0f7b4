fields:
  - {key: short, description: An acronym or other short form, wraps: false}
  - {key: long, description: The phrase that a short form stands for, wraps: false}
