- id: machine-restart
  rule: downtime
  types: [google_compute_instance, google_compute_instance_from_template]
  when: >-
    machine_type | min_cpu_platform | enable_display | service_account.email | service_account.scopes |
    shielded_instance_config | advanced_machine_features | scheduling.node_affinities | scheduling.max_run_duration
    changes and allow_stopping_for_update is true
  unless:
    - desired_status is TERMINATED
    - current_status was TERMINATED and desired_status is not RUNNING
  danger: restarts a machine
  says: >-
    {it} is stopped and started again at the apply
  safer: Apply it at a quiet time.
  harmless: The machine is stopped already.
  source: provider source

- id: machine-cannot-stop
  rule: will-fail
  types: [google_compute_instance, google_compute_instance_from_template]
  when: >-
    machine_type | min_cpu_platform | enable_display | service_account.email | service_account.scopes |
    shielded_instance_config | advanced_machine_features | scheduling.node_affinities | scheduling.max_run_duration
    changes and allow_stopping_for_update is not true
  unless:
    - desired_status is TERMINATED
    - current_status | desired_status was TERMINATED SUSPENDED
  danger: needs a stop that is not allowed
  says: The apply will fail at {it}, as the change needs the machine stopped and `allow_stopping_for_update` is not set
  safer: Set `allow_stopping_for_update = true`, and apply it at a quiet time.
  harmless: The machine is stopped already, or may be.
  source: provider source

- id: machine-stopped
  rule: downtime
  types:
    - google_compute_instance
    - google_compute_instance_from_template
    - google_workbench_instance
    - google_notebooks_instance
  when: desired_status | desired_state becomes TERMINATED SUSPENDED STOPPED
  unless: current_status was TERMINATED SUSPENDED
  danger: stops a machine
  says: >-
    {it} stops running at the apply
  revert: undoes
  harmless: The machine is started.
  source: provider manual

- id: machine-public-address
  rule: exposure
  types: [google_compute_instance, google_compute_instance_from_template]
  when: network_interface.access_config | network_interface.ipv6_access_config becomes set
  danger: gives a machine a public address
  says: >-
    {it} gets an address on the internet, where only the firewall shields it
  safer: Use Cloud NAT for the way out, and IAP for the way in.
  harmless: The address is taken away.
  source: provider schema

- id: machine-disk-detached
  rule: downtime
  types: [google_compute_instance]
  when: attached_disk.source loses and attached_disk.source is unset
  danger: detaches a disk
  says: A disk is detached from {it} at the apply, even if it is mounted
  revert: undoes
  safer: Unmount the disk first.
  harmless: A disk is attached.
  source: provider schema

- id: machine-no-recovery
  rule: safeguard-off
  types: [google_compute_instance, google_compute_instance_from_template]
  when:
    - scheduling.automatic_restart leaves true and scheduling is set
    - scheduling.on_host_maintenance becomes TERMINATE and scheduling.on_host_maintenance was MIGRATE
  danger: lets a machine go down with its host
  says: >-
    {it} is less well protected when its host fails or is serviced
  harmless: The machine is to be restarted, or migrated.
  source: provider schema

- id: boot-disk-not-kept
  rule: safeguard-off
  types: [google_compute_instance, google_compute_instance_from_template]
  when: boot_disk.auto_delete becomes true and boot_disk.auto_delete was false
  danger: stops keeping a machine's disk
  says: A later delete of {it} takes its boot disk too
  harmless: The disk is to be kept.
  source: provider schema

- id: machine-login-widened
  rule: exposure
  types: [google_compute_instance, google_compute_instance_from_template, google_compute_project_metadata]
  when:
    - metadata gains /^serial-port-enable=(true|1)$/
    - metadata gains /^enable-oslogin=(false|0)$/ and metadata was /^enable-oslogin=(true|1)$/
  danger: opens another way to log in to machines
  says: With {it}, a key in the metadata is enough to log in, over SSH or the serial console
  harmless: OS Login is switched on, or the console off.
  source: provider schema

- id: group-emptied
  rule: downtime
  types:
    - google_compute_instance_group_manager
    - google_compute_region_instance_group_manager
    - google_container_node_pool
    - google_compute_autoscaler
    - google_compute_region_autoscaler
  when:
    - target_size | autoscaling_policy.max_replicas becomes 0 and target_size | autoscaling_policy.max_replicas was >0
    - node_count becomes 0 and node_count was >0 and autoscaling is unset
    - autoscaling.max_node_count becomes 0 and autoscaling.total_max_node_count is blank
  danger: scales machines to zero
  says: No machine of {it} is left after the apply
  revert: undoes
  harmless: Some machines stay.
  source: provider schema

- id: capacity-cut
  rule: downtime
  types:
    - google_compute_instance_group_manager
    - google_compute_region_instance_group_manager
    - google_compute_autoscaler
    - google_compute_region_autoscaler
    - google_container_node_pool
    - google_spanner_instance
    - google_bigtable_instance
    - google_alloydb_instance
    - google_cloud_run_v2_service
    - google_cloudfunctions2_function
  when:
    - >-
      target_size | autoscaling_policy.max_replicas falls-by 75% and target_size | autoscaling_policy.max_replicas is >0
    - node_count falls-by 75% and node_count is >0 and autoscaling is unset
    - autoscaling.max_node_count falls-by 75% and autoscaling.max_node_count is >0
    - autoscaling.total_max_node_count falls-by 75% and autoscaling.total_max_node_count is >0
    - num_nodes falls-by 75% and num_nodes is >0
    - processing_units falls-by 75% and processing_units is >0
    - cluster.num_nodes falls-by 75% and cluster.num_nodes is >0
    - read_pool_config.node_count falls-by 75%
    - >-
      template.scaling.max_instance_count | service_config.max_instance_count falls-by 75% and
      template.scaling.max_instance_count | service_config.max_instance_count is 1
  danger: cuts most of a service's capacity
  says: >-
    {it} is left with a quarter of its capacity or less, which may not carry its load
  revert: undoes
  safer: Scale down in steps, and watch the load.
  harmless: The cut is smaller.
  source: provider schema

- id: group-restart
  rule: downtime
  types: [google_compute_instance_group_manager, google_compute_region_instance_group_manager]
  when:
    - >-
      version.instance_template changes and update_policy.type is PROACTIVE and update_policy.replacement_method is
      RECREATE
    - >-
      version.instance_template changes and update_policy.type is PROACTIVE and update_policy.max_surge_fixed is 0 and
      update_policy.max_surge_percent is blank and update_policy.max_unavailable_fixed |
      update_policy.max_unavailable_percent is >0
  danger: restarts a group's machines
  says: >-
    {it} takes its machines down by itself to update them, with no spare ones started first
  harmless: The update surges, or waits to be started.
  source: provider manual

- id: group-disks-go
  rule: safeguard-off
  types: [google_compute_instance_group_manager, google_compute_region_instance_group_manager]
  when: stateful_disk.delete_rule leaves NEVER
  danger: stops keeping a group's disks
  says: A disk of {it} is no longer kept when its machine is deleted
  harmless: The disks are to be kept.
  source: provider schema

- id: cluster-upgrade
  rule: irreversible
  types: [google_container_cluster]
  when: min_master_version upgrades 2 @master_version
  unless: min_master_version skips 2 @master_version
  danger: upgrades a cluster for good
  says: >-
    The control plane of {it} gets a new Kubernetes version at the apply, which cannot be rolled back and may drop old
    APIs
  safer: Check the cluster's deprecation insights first.
  harmless: The control plane has that version already.
  source: provider source

- id: cluster-version-skipped
  rule: will-fail
  types: [google_container_cluster]
  when: min_master_version skips 2 @master_version
  danger: skips a Kubernetes version
  says: The apply will fail at {it}, as a control plane goes up by one minor version at a time
  safer: Upgrade in steps, with an apply for each.
  harmless: The step is one version, or none.
  source: provider schema

- id: cluster-patch
  rule: downtime
  types: [google_container_cluster]
  when: min_master_version upgrades 4 @master_version and location is /-[a-z]$/
  unless: min_master_version upgrades 2 @master_version
  danger: interrupts a cluster's API
  says: >-
    {it} has one zone, so its API is down while the control plane is patched
  revert: none
  harmless: The cluster is regional.
  source: provider schema

- id: nodes-recreated
  rule: downtime
  types: [google_container_node_pool, google_container_cluster]
  when:
    - version | node_version upgrades 4
    - version | node_version downgrades 4
    - node_config.machine_type | node_config.disk_size_gb | node_config.disk_type | node_config.image_type changes
    - node_config.workload_metadata_config.mode | node_config.gcfs_config.enabled | node_config.gvnic.enabled changes
  unless: remove_default_node_pool is true
  danger: recreates a pool's nodes
  says: Every node of {it} is drained and made again, which restarts all of its pods
  safer: Check that the workloads have replicas and disruption budgets.
  harmless: Only labels or the number of nodes change.
  source: provider source

- id: nodes-unattended
  rule: safeguard-off
  types: [google_container_node_pool]
  when: management.auto_repair | management.auto_upgrade becomes false and management was set
  danger: stops looking after a pool's nodes
  says: The nodes of {it} are no longer repaired or upgraded by themselves
  note: true
  harmless: That is switched on.
  source: provider schema

- id: nodes-tainted
  rule: downtime
  types: [google_container_node_pool]
  when: node_config.taint.effect becomes NO_EXECUTE
  danger: evicts a pool's pods
  says: The pods on {it} that do not tolerate the new taint are evicted
  revert: undoes
  harmless: The taint only keeps new pods away.
  source: provider schema

- id: cluster-deleted
  rule: downtime
  types: [google_container_cluster, google_composer_environment]
  actions: [delete, replace]
  unless: deletion_policy is ABANDON
  danger: takes down a cluster
  says: Everything that runs on {it} stops
  revert: cannot
  harmless: The cluster is only updated, or abandoned.
  source: provider schema

- id: cluster-abac
  rule: exposure
  types: [google_container_cluster]
  actions: [create, update, replace]
  when: enable_legacy_abac becomes true
  danger: bypasses a cluster's RBAC
  says: Identities in {it} get broad, fixed rights that RBAC and IAM do not limit
  harmless: Legacy authorization is switched off.
  source: provider manual

- id: cluster-api-open
  rule: exposure
  types: [google_container_cluster]
  when:
    - >-
      master_authorized_networks_config.cidr_blocks.cidr_block gains /\/[0-7]$/ and master_authorized_networks_config
      was set
    - master_authorized_networks_config leaves set
    - private_cluster_config.enable_private_endpoint leaves true
  unless: private_cluster_config.enable_private_endpoint is true
  danger: opens a cluster's API to the internet
  says: The API of {it} can be reached from the internet, or from more of it
  safer: List only the networks that need it.
  harmless: The new range is narrow, or the endpoint is private.
  source: provider manual

- id: cluster-api-closed
  rule: downtime
  types: [google_container_cluster]
  when: master_authorized_networks_config.cidr_blocks leaves set and master_authorized_networks_config is set
  danger: cuts callers off from a cluster's API
  says: Callers outside the network of {it} lose its API, which may include the runner of this apply
  revert: undoes
  harmless: A range stays on the list.
  source: provider manual

- id: cluster-api-narrowed
  rule: downtime
  types: [google_container_cluster]
  when:
    - >-
      master_authorized_networks_config.cidr_blocks.cidr_block loses and master_authorized_networks_config.cidr_blocks
      falls and master_authorized_networks_config is set
    - master_authorized_networks_config becomes set
    - private_cluster_config.enable_private_endpoint becomes true
    - control_plane_endpoints_config.ip_endpoints_config.enabled leaves true
  danger: narrows who reaches a cluster's API
  says: Callers that are no longer let in lose the API of {it}, which may include the runner of this apply
  revert: undoes
  note: true
  harmless: A range is added.
  source: provider manual

- id: nodes-public
  rule: exposure
  types: [google_container_cluster, google_container_node_pool]
  when: private_cluster_config.enable_private_nodes | network_config.enable_private_nodes leaves true
  danger: gives nodes public addresses
  says: Nodes of {it} get addresses on the internet
  harmless: The nodes become private.
  source: provider schema

- id: cluster-defence-off
  rule: safeguard-off
  types: [google_container_cluster]
  when:
    - network_policy.enabled | enable_shielded_nodes | binary_authorization.enabled leaves true
    - binary_authorization.evaluation_mode becomes DISABLED and binary_authorization.evaluation_mode was set
    - database_encryption.state becomes DECRYPTED and database_encryption.state was set
  unless: >-
    binary_authorization.enabled leaves true and binary_authorization.evaluation_mode is
    PROJECT_SINGLETON_POLICY_ENFORCE
  danger: switches off a cluster's defence
  says: >-
    {it} stops enforcing a protection of its workloads
  harmless: The protection is switched on.
  source: provider schema

- id: cluster-logs-off
  rule: safeguard-off
  types: [google_container_cluster]
  when:
    - logging_service | monitoring_service becomes none
    - logging_config.enable_components loses SYSTEM_COMPONENTS WORKLOADS APISERVER
  danger: switches off a cluster's logs or metrics
  says: Logs or metrics of {it} are no longer collected
  harmless: More is collected.
  source: provider schema

- id: cluster-addon-off
  rule: downtime
  types: [google_container_cluster]
  when:
    - >-
      addons_config.gce_persistent_disk_csi_driver_config.enabled |
      addons_config.gcp_filestore_csi_driver_config.enabled | addons_config.gcs_fuse_csi_driver_config.enabled leaves
      true
    - addons_config.http_load_balancing.disabled becomes true
  danger: removes a cluster's add-on
  says: The volumes or ingresses in {it} that rely on this add-on are no longer set up
  revert: undoes
  harmless: An add-on is switched on.
  source: provider schema

- id: service-no-login
  rule: exposure
  types:
    - google_cloud_run_v2_service
    - google_compute_backend_service
    - google_compute_region_backend_service
    - google_app_engine_application
  actions: [create, update, replace]
  when:
    - invoker_iam_disabled becomes true
    - iap_enabled | iap.enabled leaves true
  danger: takes the login off a service
  says: Requests reach {it} without the sign-in that it asked for
  harmless: The check is switched on.
  source: provider manual

- id: service-ingress
  rule: exposure
  types:
    - google_cloud_run_v2_service
    - google_cloudfunctions_function
    - google_cloudfunctions2_function
    - google_cloud_run_service
    - google_app_engine_service_network_settings
  when:
    - >-
      ingress | ingress_settings | service_config.ingress_settings becomes INGRESS_TRAFFIC_ALL ALLOW_ALL and ingress |
      ingress_settings | service_config.ingress_settings was /INTERNAL/
    - network_settings.ingress_traffic_allowed leaves /INTERNAL/
    - metadata.annotations gains run.googleapis.com/ingress=all and metadata.annotations was /ingress=internal/
  danger: opens a service to the internet
  says: >-
    {it} takes requests straight from the internet
  harmless: Ingress gets narrower.
  source: provider manual

- id: service-disabled
  rule: downtime
  types:
    - google_cloud_run_v2_service
    - google_cloud_run_v2_worker_pool
    - google_app_engine_application
    - google_app_engine_flexible_app_version
  when:
    - scaling.manual_instance_count becomes 0 and scaling.scaling_mode is MANUAL
    - scaling.scaling_mode becomes MANUAL and scaling.manual_instance_count is 0
    - serving_status becomes USER_DISABLED STOPPED
  danger: stops a service
  says: >-
    {it} has no instance left to serve after the apply
  revert: undoes
  harmless: An instance stays.
  source: provider schema

- id: work-paused
  rule: downtime
  types:
    - google_cloud_scheduler_job
    - google_cloud_tasks_queue
    - google_datastream_stream
    - google_bigquery_data_transfer_config
    - google_storage_transfer_job
  when:
    - paused | disabled becomes true
    - desired_state leaves RUNNING and desired_state is PAUSED
    - status becomes DISABLED DELETED
  danger: pauses recurring work
  says: >-
    {it} does no more work until it is resumed
  revert: undoes
  harmless: It is resumed.
  source: provider schema

- id: airflow-history
  rule: data-expiry
  types: [google_composer_environment]
  when:
    - >-
      config.data_retention_config.airflow_metadata_retention_config.retention_days falls and
      config.data_retention_config.airflow_metadata_retention_config.retention_mode is RETENTION_MODE_ENABLED
    - config.data_retention_config.airflow_metadata_retention_config.retention_mode becomes RETENTION_MODE_ENABLED
  danger: shortens Airflow's history
  says: The older runs of {it} are deleted from its database
  harmless: The history is kept longer.
  source: provider schema
