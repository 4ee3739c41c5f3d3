- id: machine-restart
  rule: downtime
  types: [azurerm_linux_virtual_machine, azurerm_windows_virtual_machine, azurerm_virtual_machine]
  when:
    - size | vm_size | network_interface_ids | disk_controller_type | max_bid_price | encryption_at_host_enabled changes
    - proximity_placement_group_id | dedicated_host_id | dedicated_host_group_id | capacity_reservation_group_id changes
    - os_disk.caching | os_disk.disk_encryption_set_id | os_disk.write_accelerator_enabled changes
    - os_disk.disk_size_gb rises
    - additional_capabilities.ultra_ssd_enabled changes
  danger: restarts a virtual machine
  says: "{it} is shut down at the apply and then started again"
  safer: Apply it when a short outage is acceptable.
  harmless: The machine is new, or only a setting such as its tags changes.
  source: provider source

- id: disk-detached
  rule: downtime
  types: [azurerm_virtual_machine_data_disk_attachment]
  actions: [delete, replace]
  unless: >-
    virtual_machine_id is-gone azurerm_linux_virtual_machine azurerm_windows_virtual_machine azurerm_virtual_machine
  danger: detaches a disk from its machine
  says: The disk of {it} is detached at the apply, even if the machine has it mounted
  revert: none
  safer: Unmount the disk first.
  harmless: The machine goes too.
  source: provider schema

- id: scale-set-roll
  rule: downtime
  types: [azurerm_linux_virtual_machine_scale_set, azurerm_windows_virtual_machine_scale_set]
  when:
    - sku changes
    - >-
      source_image_id | source_image_reference | custom_data | user_data | os_disk | data_disk changes and upgrade_mode
      is Manual
  unless:
    - upgrade_mode is Rolling
    - instances was 0
  danger: restarts a scale set's instances
  says: By default the instances of {it} are restarted or reimaged at the apply, with no health check between them
  harmless: The upgrade mode is `Rolling`, or the set is empty.
  source: provider source

- id: scale-to-zero
  rule: downtime
  types:
    - azurerm_linux_virtual_machine_scale_set
    - azurerm_windows_virtual_machine_scale_set
    - azurerm_orchestrated_virtual_machine_scale_set
    - azurerm_virtual_machine_scale_set
    - azurerm_kubernetes_cluster_node_pool
    - azurerm_monitor_autoscale_setting
  when:
    - instances | sku.capacity | node_count leaves >0 and instances | sku.capacity | node_count is 0
    - max_count leaves >0 and auto_scaling_enabled is true
    - profile.capacity.maximum leaves >0 and profile.capacity.maximum is 0
  danger: scales to zero
  says: "{it} goes down to no instances, so what runs on them stops"
  revert: undoes
  harmless: Some instances stay.
  source: provider schema

- id: steep-scale-down
  rule: downtime
  types:
    - azurerm_linux_virtual_machine_scale_set
    - azurerm_windows_virtual_machine_scale_set
    - azurerm_orchestrated_virtual_machine_scale_set
    - azurerm_kubernetes_cluster
    - azurerm_kubernetes_cluster_node_pool
    - azurerm_service_plan
  when:
    - >-
      instances | node_count | default_node_pool.node_count | worker_count falls-by 75% and instances | node_count |
      default_node_pool.node_count | worker_count is >0
    - max_count falls and max_count is >0 and max_count is <@node_count
    - >-
      default_node_pool.max_count falls and default_node_pool.max_count is >0 and default_node_pool.max_count is
      <@default_node_pool.0.node_count
  danger: cuts the number of instances
  says: "{it} loses instances that run now, and the rest must carry the whole load"
  revert: undoes
  harmless: More than a quarter of them stay, and an autoscaler's limit stays at or above what runs.
  source: provider schema

- id: node-pool-rotation
  rule: downtime
  types: &pools [azurerm_kubernetes_cluster, azurerm_kubernetes_cluster_node_pool]
  when: &rotating
    - >-
      vm_size | os_disk_size_gb | os_disk_type | max_pods | zones | vnet_subnet_id | pod_subnet_id | snapshot_id |
      kubelet_config | kubelet_disk_type | linux_os_config | fips_enabled | host_encryption_enabled |
      node_public_ip_enabled | ultra_ssd_enabled changes
    - >-
      default_node_pool.name | default_node_pool.vm_size | default_node_pool.os_disk_size_gb |
      default_node_pool.os_disk_type | default_node_pool.max_pods | default_node_pool.zones |
      default_node_pool.vnet_subnet_id | default_node_pool.pod_subnet_id | default_node_pool.snapshot_id |
      default_node_pool.kubelet_config | default_node_pool.kubelet_disk_type | default_node_pool.linux_os_config |
      default_node_pool.fips_enabled | default_node_pool.host_encryption_enabled |
      default_node_pool.node_public_ip_enabled | default_node_pool.ultra_ssd_enabled |
      default_node_pool.only_critical_addons_enabled changes
  unless:
    - temporary_name_for_rotation | default_node_pool.temporary_name_for_rotation is not filled
    - node_count was 0
  danger: replaces a pool's nodes without draining them
  says: The nodes of {it} are swapped for new ones at the apply, and their pods are stopped without a drain
  safer: Add a second pool, and drain this one first.
  harmless: The pool is empty or new.
  source: provider source

- id: node-pool-rotation-unnamed
  rule: will-fail
  types: *pools
  when: *rotating
  unless: temporary_name_for_rotation | default_node_pool.temporary_name_for_rotation is filled
  danger: needs a node pool rotation that is not set up
  says: The apply fails at {it}, because this needs new nodes and `temporary_name_for_rotation` is not set
  safer: Add a second pool, and drain this one. With a temporary name, the provider swaps the nodes without a drain.
  harmless: The pool is new.
  source: provider source

- id: cluster-upgrade
  rule: irreversible
  types: [azurerm_kubernetes_cluster]
  when: kubernetes_version upgrades 2
  unless: kubernetes_version skips 2 and support_plan is not AKSLongTermSupport
  danger: upgrades a cluster's Kubernetes version
  says: The control plane of {it} is upgraded at the apply, and cannot go back
  safer: Check first that nothing uses an API that the new version removes.
  harmless: Only the patch version rises.
  source: Azure manual on AKS upgrades

- id: cluster-version-refused
  rule: will-fail
  types: [azurerm_kubernetes_cluster]
  when:
    - kubernetes_version downgrades 2
    - kubernetes_version skips 2 and support_plan is not AKSLongTermSupport
  danger: asks for a Kubernetes version that AKS refuses
  says: The apply fails at {it}, because a cluster on a supported version moves only up, one minor version at a time
  safer: Ask for the next minor version, and apply each step on its own.
  harmless: The version rises by one step, or the cluster has long-term support.
  source: Azure manual on AKS upgrades

- id: cluster-oidc
  rule: irreversible
  types: [azurerm_kubernetes_cluster]
  when: oidc_issuer_enabled becomes true
  note: true
  danger: switches on a cluster's OIDC issuer for good
  says: Switching the OIDC issuer of {it} off again would replace the cluster
  harmless: The cluster is new.
  source: provider manual

- id: cluster-api-open
  rule: exposure
  types: [azurerm_kubernetes_cluster]
  when:
    - api_server_access_profile.authorized_ip_ranges leaves filled
    - >-
      api_server_access_profile.authorized_ip_ranges gains 0.0.0.0/0 and api_server_access_profile.authorized_ip_ranges
      was filled
  unless: private_cluster_enabled is true
  danger: opens a cluster's API server to the internet
  says: The API server of {it} can be reached from any address
  harmless: The cluster is private, or a list of addresses stays.
  source: provider manual

- id: cluster-free-tier
  rule: safeguard-off
  types: [azurerm_kubernetes_cluster]
  when: sku_tier leaves Standard Premium
  danger: drops a cluster's uptime guarantee
  says: The API server of {it} loses its uptime guarantee
  harmless: The tier rises.
  source: provider manual

- id: cluster-monitoring
  rule: safeguard-off
  types: [azurerm_kubernetes_cluster]
  when:
    - oms_agent | microsoft_defender leaves set
    - azure_policy_enabled leaves true
  danger: removes a cluster's monitoring or policy add-on
  says: "{it} loses an add-on that watches or guards its workloads"
  harmless: The add-on is installed.
  source: provider manual

- id: cluster-deleted
  rule: downtime
  types:
    - azurerm_kubernetes_cluster
    - azurerm_kubernetes_cluster_node_pool
    - azurerm_redhat_openshift_cluster
    - azurerm_service_fabric_cluster
    - azurerm_service_fabric_managed_cluster
    - azurerm_container_app_environment
  actions: [delete, replace]
  unless:
    - node_count was 0
    - kubernetes_cluster_id is-gone azurerm_kubernetes_cluster
  danger: deletes a cluster or its nodes
  says: Everything that runs on {it} is stopped at the apply
  revert: none
  safer: Move its workloads elsewhere first.
  harmless: The pool is empty, or goes with its cluster.
  source: provider schema

- id: app-stopped
  rule: downtime
  types:
    - azurerm_linux_web_app
    - azurerm_windows_web_app
    - azurerm_linux_function_app
    - azurerm_windows_function_app
    - azurerm_function_app_flex_consumption
    - azurerm_function_app_function
    - azurerm_app_service
    - azurerm_function_app
    - azurerm_logic_app_standard
    - azurerm_logic_app_workflow
  when: enabled leaves true
  danger: stops an app
  says: "{it} is disabled at the apply, and no longer answers or runs"
  revert: undoes
  harmless: The app is enabled.
  source: provider manual

- id: app-free-tier
  rule: downtime
  types: [azurerm_service_plan]
  when: sku_name becomes F1 D1 FREE SHARED
  danger: moves apps to a plan with a daily quota
  says: The apps on {it} are stopped each day once they have used up a small CPU quota
  revert: undoes
  harmless: The plan keeps machines of its own.
  source: Azure manual on App Service quotas

- id: app-sign-in
  rule: exposure
  types: &apps
    - azurerm_linux_web_app
    - azurerm_linux_web_app_slot
    - azurerm_windows_web_app
    - azurerm_windows_web_app_slot
    - azurerm_linux_function_app
    - azurerm_linux_function_app_slot
    - azurerm_windows_function_app
    - azurerm_windows_function_app_slot
    - azurerm_function_app_flex_consumption
  when:
    - >-
      auth_settings_v2.auth_enabled | auth_settings_v2.require_authentication leaves true and
      auth_settings_v2.unauthenticated_action was not AllowAnonymous
    - auth_settings_v2.unauthenticated_action becomes AllowAnonymous and auth_settings_v2.auth_enabled was true
    - auth_settings.enabled leaves true and auth_settings_v2.auth_enabled is not true
    - client_certificate_enabled leaves true and client_certificate_mode was Required
  danger: lets anonymous requests into an app
  says: App Service no longer turns away anonymous requests to {it}
  harmless: A sign-in is required, or moves to `auth_settings_v2`.
  source: provider manual

- id: app-restrictions
  rule: exposure
  types: *apps
  when:
    - site_config.ip_restriction_default_action | site_config.scm_ip_restriction_default_action leaves Deny
    - site_config.ip_restriction.action loses Deny and site_config.ip_restriction_default_action is not Deny
    - >-
      site_config.ip_restriction.ip_address gains 0.0.0.0/0 ::/0 and site_config.ip_restriction.action is Allow and
      site_config.ip_restriction_default_action was Deny
  unless: public_network_access_enabled is false
  danger: lifts an app's address restrictions
  says: "{it} takes requests from addresses that it used to turn away"
  harmless: Public network access is off, or the restrictions tighten.
  source: provider manual

- id: app-debugging
  rule: exposure
  types: *apps
  when: site_config.remote_debugging_enabled leaves false and site_config.remote_debugging_enabled is true
  danger: opens an app to remote debugging
  says: "{it} opens a port for remote debuggers"
  harmless: Remote debugging is switched off.
  source: provider manual

- id: app-backups
  rule: safeguard-off
  types:
    - azurerm_linux_web_app
    - azurerm_windows_web_app
    - azurerm_linux_function_app
    - azurerm_windows_function_app
    - azurerm_app_service
    - azurerm_mssql_virtual_machine
  when:
    - backup.enabled leaves true
    - auto_backup leaves set
  danger: switches off scheduled backups
  says: The scheduled backups of {it} stop
  harmless: Backups are switched on.
  source: provider manual

- id: container-app-external
  rule: exposure
  types: [azurerm_container_app]
  when:
    - >-
      ingress.external_enabled leaves false and ingress.external_enabled is true and
      ingress.ip_security_restriction.action is not Allow
    - ingress.ip_security_restriction leaves set and ingress.external_enabled is true
  danger: opens a container app to outside traffic
  says: "{it} takes requests from any address that can reach its environment"
  harmless: The app stays internal, or keeps a list of allowed addresses.
  source: provider manual

- id: container-app-ingress
  rule: downtime
  types: [azurerm_container_app]
  when: ingress leaves set
  danger: removes a container app's ingress
  says: "{it} can no longer be reached from the apply on"
  revert: undoes
  harmless: An ingress is added.
  source: provider manual

- id: registry-expiry
  rule: data-expiry
  types: [azurerm_container_registry]
  when: retention_policy_in_days falls
  forever: [0, unset]
  danger: expires untagged images
  says: "{it} purges untagged images sooner, even those that are pulled by digest"
  harmless: They are kept longer.
  source: provider manual

- id: registry-anonymous
  rule: exposure
  types: [azurerm_container_registry]
  actions: [create, update, replace]
  when: anonymous_pull_enabled becomes true
  danger: makes a registry's images public
  says: Anyone who can reach {it} can pull all of its images without signing in
  harmless: Anonymous pulls are switched off.
  source: provider manual
