- id: scaled-to-zero
  rule: downtime
  types:
    - kubernetes_deployment
    - kubernetes_deployment_v1
    - kubernetes_stateful_set
    - kubernetes_stateful_set_v1
    - kubernetes_replication_controller
    - kubernetes_replication_controller_v1
    - kubernetes_manifest
  when: spec.replicas | manifest.spec.replicas becomes 0
  danger: scales a workload to zero
  says: No pod of {it} is left after the apply
  revert: undoes
  harmless: Some pods stay.
  source: provider manual

- id: replicas-cut
  rule: downtime
  types:
    - kubernetes_deployment
    - kubernetes_deployment_v1
    - kubernetes_stateful_set
    - kubernetes_stateful_set_v1
    - kubernetes_replication_controller
    - kubernetes_replication_controller_v1
    - kubernetes_horizontal_pod_autoscaler
    - kubernetes_horizontal_pod_autoscaler_v1
    - kubernetes_horizontal_pod_autoscaler_v2
    - kubernetes_horizontal_pod_autoscaler_v2beta2
  when:
    - spec.replicas falls-by 75% and spec.replicas is >0
    - spec.max_replicas falls-by 75%
  danger: cuts most of a workload's pods
  says: >-
    {it} allows a quarter of the pods or fewer, which may not carry the load
  revert: undoes
  safer: Scale down in steps, and watch the load.
  harmless: The cut is smaller.
  source: provider schema

- id: recreate-rollout
  rule: downtime
  types: [kubernetes_deployment, kubernetes_deployment_v1]
  when:
    - spec.template changes and spec.strategy.type is Recreate
    - spec.template changes and spec.strategy.rolling_update.max_unavailable is 100%
  unless:
    - spec.replicas is 0
    - spec.replicas was 0
    - spec.paused is true
  danger: restarts all pods at once
  says: All pods of {it} stop before the new ones are ready
  safer: Apply it at a quiet time, or use a rolling update if two versions can run together.
  harmless: The update is rolling.
  source: Kubernetes API reference

- id: workload-deleted
  rule: downtime
  types:
    - kubernetes_deployment
    - kubernetes_deployment_v1
    - kubernetes_stateful_set
    - kubernetes_stateful_set_v1
    - kubernetes_daemonset
    - kubernetes_daemon_set_v1
    - kubernetes_replication_controller
    - kubernetes_replication_controller_v1
  actions: [delete, replace]
  unless: spec.replicas was 0
  danger: takes down a workload
  says: All pods of {it} stop
  revert: none
  harmless: It has no pods.
  source: provider schema

- id: cron-suspended
  rule: downtime
  types: [kubernetes_cron_job, kubernetes_cron_job_v1]
  when: spec.suspend becomes true
  danger: suspends a scheduled job
  says: >-
    {it} starts no more runs
  revert: undoes
  harmless: The job is resumed.
  source: provider schema

- id: pod-privileged
  rule: exposure
  types:
    - kubernetes_deployment
    - kubernetes_deployment_v1
    - kubernetes_stateful_set
    - kubernetes_stateful_set_v1
    - kubernetes_daemonset
    - kubernetes_daemon_set_v1
  when:
    - >-
      spec.template.spec.container.security_context.privileged |
      spec.template.spec.init_container.security_context.privileged becomes true
    - spec.template.spec.host_pid | spec.template.spec.host_network becomes true
    - spec.template.spec.container.security_context.capabilities.add gains ALL SYS_ADMIN
    - spec.template.spec.volume.host_path.path gains / /(docker|containerd)\.sock$/
  danger: gives pods access to their node
  says: The pods of {it} can reach into the node that they run on
  harmless: The access is taken away.
  source: provider schema

- id: pod-security-lowered
  rule: safeguard-off
  types: [kubernetes_namespace, kubernetes_namespace_v1]
  when: metadata.labels loses /^pod-security.kubernetes.io\/enforce=(restricted|baseline)$/
  unless: metadata.labels is pod-security.kubernetes.io/enforce=restricted
  danger: lowers a namespace's pod security
  says: >-
    {it} admits pods that it refused before
  harmless: The level rises.
  source: provider schema

- id: node-tainted
  rule: downtime
  types: [kubernetes_node_taint]
  actions: [create, update]
  when: taint.effect becomes NoExecute
  danger: evicts a node's pods
  says: >-
    {it} evicts the running pods that do not tolerate it
  revert: undoes
  safer: Drain the node first, which respects disruption budgets.
  harmless: The taint only keeps new pods away.
  source: Kubernetes API reference

- id: budget-deleted
  rule: safeguard-off
  types: [kubernetes_pod_disruption_budget, kubernetes_pod_disruption_budget_v1]
  actions: [delete]
  danger: removes a disruption budget
  says: Without {it}, a drain may evict all of its pods at once
  harmless: The budget stays.
  source: provider schema

- id: quota-zero
  rule: downtime
  types: [kubernetes_resource_quota, kubernetes_resource_quota_v1]
  actions: [create, update]
  when: spec.hard gains pods=0 count/pods=0
  unless: spec.scopes | spec.scope_selector is set
  danger: forbids new pods
  says: Under {it}, no pod can start in the namespace
  revert: undoes
  harmless: The quota allows pods.
  source: provider schema

- id: webhook-blocks
  rule: downtime
  types:
    - kubernetes_validating_webhook_configuration
    - kubernetes_validating_webhook_configuration_v1
    - kubernetes_mutating_webhook_configuration
    - kubernetes_mutating_webhook_configuration_v1
  actions: [create, update]
  when: webhook.failure_policy becomes Fail
  danger: makes the API depend on a webhook
  says: Whenever the webhook of {it} is down, the API refuses the requests that it matches
  revert: undoes
  note: true
  harmless: Failures are ignored.
  source: provider manual

- id: claims-scaled-away
  rule: data-loss
  types: [kubernetes_stateful_set, kubernetes_stateful_set_v1]
  when: >-
    spec.replicas falls and spec.persistent_volume_claim_retention_policy.when_scaled is Delete and
    spec.volume_claim_template is set
  danger: deletes the volumes of pods that go
  says: The claims of the pods that {it} scales away are deleted with them
  safer: Apply `when_scaled = "Retain"` first.
  harmless: The claims are retained.
  source: Kubernetes API reference

- id: claims-deleted
  rule: data-loss
  types: [kubernetes_stateful_set, kubernetes_stateful_set_v1]
  actions: [delete, replace]
  when: spec.persistent_volume_claim_retention_policy.when_deleted was Delete and spec.volume_claim_template was set
  danger: deletes a workload's volumes
  says: The claims of {it} are deleted with it
  safer: Apply `when_deleted = "Retain"` first.
  harmless: The claims are retained.
  source: Kubernetes API reference

- id: claims-not-retained
  rule: safeguard-off
  types: [kubernetes_stateful_set, kubernetes_stateful_set_v1]
  when: >-
    spec.persistent_volume_claim_retention_policy.when_deleted |
    spec.persistent_volume_claim_retention_policy.when_scaled becomes Delete
  danger: stops keeping a workload's volumes
  says: The claims of {it} will be deleted when their pods go for good
  harmless: The claims are to be retained.
  source: Kubernetes API reference

- id: volume-not-retained
  rule: safeguard-off
  types: [kubernetes_persistent_volume, kubernetes_persistent_volume_v1, kubernetes_manifest]
  when: spec.persistent_volume_reclaim_policy | manifest.spec.persistentVolumeReclaimPolicy becomes Delete Recycle
  danger: stops keeping a volume
  says: The data of {it} is deleted as soon as its claim is
  harmless: The volume is to be retained.
  source: Kubernetes API reference

- id: class-not-retained
  rule: safeguard-off
  types: [kubernetes_storage_class, kubernetes_storage_class_v1]
  actions: [update, replace]
  when: reclaim_policy leaves Retain
  danger: stops keeping new volumes
  says: Volumes that are made from {it} from now on are deleted with their claims
  harmless: New volumes are to be retained.
  source: provider schema

- id: claim-grows
  rule: irreversible
  types: [kubernetes_persistent_volume_claim, kubernetes_persistent_volume_claim_v1]
  when: spec.resources.requests.storage rises
  danger: grows a volume for good
  says: >-
    {it} grows, and cannot shrink again
  note: true
  harmless: The size stays.
  source: provider schema

- id: made-immutable
  rule: irreversible
  types: [kubernetes_config_map, kubernetes_config_map_v1, kubernetes_secret, kubernetes_secret_v1]
  when: immutable becomes true
  danger: freezes an object's data
  says: The data of {it} cannot be edited from now on, only replaced
  note: true
  harmless: It stays mutable.
  source: Kubernetes API reference

- id: role-reads-secrets
  rule: exposure
  types: [kubernetes_cluster_role, kubernetes_cluster_role_v1]
  when: rule.resources gains secrets and rule.verbs is get list watch and rule.resource_names is unset
  unless: rule.resources was *
  danger: lets a cluster role read all secrets
  says: Whoever has {it} can read every secret wherever it is bound
  safer: Name the secrets in `resource_names`, or use a role in one namespace.
  harmless: The rule names its secrets.
  source: Kubernetes manual on good RBAC practices

- id: role-enters-pods
  rule: exposure
  types: [kubernetes_cluster_role, kubernetes_cluster_role_v1]
  when: rule.resources gains pods/exec pods/attach and rule.verbs is get create and rule.resource_names is unset
  unless: rule.resources was *
  danger: lets a cluster role enter all pods
  says: Whoever has {it} can run commands in every pod wherever it is bound
  safer: Use a role in one namespace.
  harmless: The role only reads logs.
  source: Kubernetes manual on good RBAC practices

- id: nodes-unmapped
  rule: downtime
  types: [kubernetes_config_map, kubernetes_config_map_v1, kubernetes_config_map_v1_data]
  when: data.mapRoles leaves /system:nodes/ and metadata.name is aws-auth
  danger: locks a cluster's nodes out
  says: "{it} maps no role for nodes any more, so those without an access entry lose the cluster"
  revert: undoes
  safer: Keep the nodes' role, or give it an access entry first.
  harmless: The nodes' role stays.
  source: EKS manual on aws-auth
