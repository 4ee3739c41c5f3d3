- id: bucket-expiry
  rule: data-expiry
  types: [aws_s3_bucket_lifecycle_configuration]
  actions: [create, update]
  when:
    - rule.expiration.days falls and rule.status is Enabled
    - rule.status becomes Enabled and rule.expiration.days is >0 and rule.id was set
    - rule.prefix | rule.filter.prefix widens and rule.expiration.days is >0 and rule.status is Enabled
  unless: bucket is-new aws_s3_bucket
  forever: [0, unset]
  danger: expires a bucket's objects
  says: Under {it}, objects that the bucket already has are deleted by age within a day or two
  safer: Check the rule's filter, and copy what must stay first.
  harmless: The bucket is new, the rule is disabled, or objects are kept longer.
  source: provider manual

- id: bucket-versioning
  rule: safeguard-off
  types: [aws_s3_bucket_versioning]
  when: versioning_configuration.status leaves Enabled
  danger: suspends a bucket's versioning
  says: With {it}, an object that is overwritten can no longer be recovered
  harmless: Versioning is switched on.
  source: provider manual
