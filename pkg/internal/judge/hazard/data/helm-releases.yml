- id: forced-upgrade
  rule: downtime
  types: [helm_release]
  when: version | chart | values | set | set_list | set_sensitive changes and force_update is true
  danger: forces a release's upgrade
  says: The upgrade of {it} replaces its objects instead of patching them, which can interrupt what they serve
  safer: Leave `force_update` off, unless an upgrade has failed without it.
  harmless: The upgrade is not forced.
  source: provider manual

- id: pods-recreated
  rule: downtime
  types: [helm_release]
  when: version | chart | values | set | set_list | set_sensitive changes and recreate_pods is true
  danger: restarts a release's pods
  says: The upgrade of {it} restarts all of its pods at once
  harmless: The pods roll as their workloads say.
  source: provider manual

- id: chart-major
  rule: irreversible
  types: [helm_release]
  when: version upgrades 1
  danger: moves a chart to a new major version
  says: >-
    {it} moves to a new major version of its chart, and the plan does not show which objects that replaces or deletes
  revert: none
  safer: Read the chart's upgrade notes, and compare what both versions render.
  note: true
  harmless: The step is a minor one.
  source: provider manual

- id: release-scaled-to-zero
  rule: downtime
  types: [helm_release]
  when:
    - set.value becomes 0 and set.name is /(^|\.)(replicas|replicaCount)$/
    - values becomes /(?m)^"?(replicas|replicaCount)"?:\s*0\s*$/
    - values reassigns /(^|\.)(replicas|replicaCount)=0$/
  danger: scales a release to zero
  says: >-
    {it} asks for no replicas, so those pods stop
  revert: undoes
  harmless: Some pods stay.
  source: provider schema

- id: release-persistence-off
  rule: data-loss
  types: [helm_release]
  when:
    - set.value becomes false and set.name is /(^|\.)(persistence|persistentVolume)\.enabled$/
    - values reassigns /(^|\.)(persistence|persistentVolume)\.enabled=false$/
  danger: switches off a release's volumes
  says: The pods of {it} no longer use their volumes, and a claim that the chart made is deleted
  safer: Back the volumes up first.
  harmless: Persistence is switched on.
  source: provider schema
