- id: machine-resize
  rule: downtime
  types: [aws_instance, aws_sagemaker_notebook_instance]
  when: instance_type changes
  unless: instance_state was stopped
  danger: restarts a machine
  says: "{it} is stopped and started at the apply, to change its type"
  harmless: It is stopped already.
  source: provider manual

- id: machine-user-data
  rule: downtime
  types: [aws_instance]
  when: user_data | user_data_base64 changes
  unless: instance_state was stopped
  danger: restarts a machine
  says: "{it} is stopped and started at the apply, and by default does not run its new user data"
  safer: If the script must run, set `user_data_replace_on_change`, which replaces the machine.
  harmless: It is stopped already.
  source: provider manual

- id: machine-cannot-stop
  rule: will-fail
  types: [aws_instance]
  when: instance_type changes and disable_api_stop was true and disable_api_stop is true
  unless: instance_state was stopped
  danger: resizes a machine that may not be stopped
  says: AWS refuses to stop {it} for the resize while `disable_api_stop` is set
  safer: Lift `disable_api_stop` in a change of its own first.
  harmless: The machine may be stopped.
  source: provider schema

- id: machine-stopped
  rule: downtime
  types: [aws_ec2_instance_state]
  actions: [create, update]
  when: state becomes stopped
  unless: instance_id is-new aws_instance
  danger: stops a machine
  says: "{it} stops its machine at the apply"
  revert: undoes
  harmless: The machine is started, or is new.
  source: provider schema

- id: machine-disk-goes
  rule: safeguard-off
  types: [aws_instance]
  when: root_block_device.delete_on_termination becomes true and root_block_device.delete_on_termination was false
  danger: ties a disk's life to its machine
  says: The root disk of {it} will be deleted together with the machine
  harmless: The disk is kept.
  source: provider manual

- id: machine-metadata
  rule: exposure
  types: [aws_instance, aws_launch_template, aws_ec2_instance_metadata_defaults]
  when: >-
    metadata_options.http_tokens | http_tokens becomes optional and metadata_options.http_tokens | http_tokens was
    required
  danger: weakens the guard on a machine's credentials
  says: >-
    With {it}, the metadata service hands out the role's credentials without a session token, so a forged request can
    fetch them
  harmless: Tokens become required.
  source: provider schema

- id: machine-public-address
  rule: exposure
  types: [aws_instance, aws_launch_template, aws_ecs_service, aws_subnet]
  when: >-
    associate_public_ip_address | network_interfaces.associate_public_ip_address |
    network_configuration.assign_public_ip | map_public_ip_on_launch becomes true
  danger: gives machines public addresses
  says: >-
    With {it}, machines or tasks start with an address on the internet, where only their security groups protect them
  harmless: They stay private.
  source: provider schema

- id: scale-to-zero
  rule: downtime
  types:
    [aws_ecs_service, aws_autoscaling_group, aws_eks_node_group, aws_spot_fleet_request, aws_appstream_fleet,
     aws_appautoscaling_target, aws_batch_compute_environment]
  when:
    - >-
      desired_count | desired_capacity | scaling_config.desired_size | target_capacity |
      compute_capacity.desired_instances falls and desired_count | desired_capacity | scaling_config.desired_size |
      target_capacity | compute_capacity.desired_instances is 0
    - >-
      max_size | max_capacity | compute_resources.max_vcpus falls and max_size | max_capacity |
      compute_resources.max_vcpus is 0
  danger: scales a service to zero
  says: Everything that runs under {it} is stopped at the apply
  revert: undoes
  harmless: Something keeps running.
  source: AWS API reference

- id: scale-far-down
  rule: downtime
  types: [aws_ecs_service, aws_autoscaling_group, aws_eks_node_group, aws_spot_fleet_request, aws_appstream_fleet]
  when:
    - >-
      desired_count | desired_capacity | scaling_config.desired_size | target_capacity |
      compute_capacity.desired_instances falls-by 70% and desired_count | desired_capacity | scaling_config.desired_size
      | target_capacity | compute_capacity.desired_instances is >0
    - >-
      max_size falls-by 70% and max_size is <@desired_capacity and max_size is >0 and desired_capacity is
      @desired_capacity
  danger: takes away most of a service's capacity
  says: Most of what runs under {it} is stopped at the apply
  revert: undoes
  safer: Scale down in steps, and watch the load.
  harmless: Less than 70% goes.
  source: AWS API reference

- id: group-refresh
  rule: downtime
  types: [aws_autoscaling_group]
  when: >-
    launch_template.version | launch_template.id | launch_configuration changes and
    instance_refresh.preferences.min_healthy_percentage is 0
  danger: replaces all machines of a group at once
  says: All machines of {it} can be replaced at the same time, as its refresh keeps none in service
  safer: Raise `min_healthy_percentage`.
  harmless: The refresh keeps machines in service.
  source: provider schema

- id: group-suspended
  rule: safeguard-off
  types: [aws_autoscaling_group]
  when: suspended_processes gains Launch HealthCheck ReplaceUnhealthy
  danger: stops a group from replacing failed machines
  says: "{it} no longer replaces a machine that fails"
  harmless: Only other processes are suspended.
  source: provider schema

- id: service-unbalanced
  rule: downtime
  types: [aws_ecs_service, aws_autoscaling_group]
  when: load_balancer | target_group_arns | load_balancers leaves set
  danger: takes a service off its load balancer
  says: "{it} gets no more requests from a load balancer"
  revert: undoes
  harmless: A load balancer is added.
  source: provider schema

- id: service-deploys-cold
  rule: safeguard-off
  types: [aws_ecs_service]
  when: >-
    deployment_minimum_healthy_percent falls and deployment_minimum_healthy_percent is 0 and scheduling_strategy is
    REPLICA
  danger: lets a deploy stop a whole service
  says: A deploy of {it} may stop all its tasks before it starts new ones
  harmless: Some tasks stay up.
  source: provider schema

- id: cluster-upgrade
  rule: irreversible
  types: [aws_eks_cluster]
  when: version upgrades 2
  unless: version skips 2
  danger: upgrades a cluster's Kubernetes
  says: >-
    {it} moves to a new Kubernetes version, in which removed APIs stop working, and EKS can roll it back for seven
    days at most
  revert: none
  safer: Read the cluster's upgrade insights first.
  harmless: The version stays.
  source: provider's issue tracker

- id: cluster-skips-version
  rule: will-fail
  types: [aws_eks_cluster]
  when: version skips 2
  danger: skips a Kubernetes version
  says: EKS refuses to upgrade {it} by more than one minor version at a time
  safer: Apply each minor version in a change of its own.
  harmless: The version stays, or rises by one.
  source: provider's issue tracker

- id: cluster-downgrade
  rule: will-fail
  types: [aws_eks_cluster]
  when: version downgrades 2
  danger: asks for a downgrade that AWS may refuse
  says: EKS refuses an older version for {it}, except for one step back within seven days of an upgrade
  safer: If EKS has upgraded it by itself, write the version that runs.
  harmless: The version stays.
  source: provider's issue tracker

- id: cluster-login-mode
  rule: irreversible
  types: [aws_eks_cluster]
  when: access_config.authentication_mode becomes API and access_config.authentication_mode was API_AND_CONFIG_MAP
  danger: ends a cluster's aws-auth logins for good
  says: "{it} stops reading the `aws-auth` ConfigMap, and whoever has no access entry is locked out"
  safer: Create an access entry for each role in `aws-auth` first.
  harmless: Both ways to sign in work.
  source: provider's issue tracker

- id: cluster-login-step
  rule: will-fail
  types: [aws_eks_cluster]
  when:
    - access_config.authentication_mode falls CONFIG_MAP API_AND_CONFIG_MAP API
    - access_config.authentication_mode becomes API and access_config.authentication_mode was CONFIG_MAP
  danger: asks for a login mode that EKS refuses
  says: EKS moves {it} only from `CONFIG_MAP` to `API_AND_CONFIG_MAP` and from there to `API`
  harmless: It takes one step forward.
  source: provider's issue tracker

- id: cluster-public
  rule: exposure
  types: [aws_eks_cluster]
  when:
    - vpc_config.endpoint_public_access becomes true and vpc_config.public_access_cidrs is 0.0.0.0/0 ::/0 unset
    - vpc_config.public_access_cidrs gains 0.0.0.0/0 ::/0 and vpc_config.endpoint_public_access is true
  danger: opens a cluster's API to the internet
  says: The Kubernetes API of {it} can be reached from the whole internet
  safer: List the addresses that need it in `public_access_cidrs`.
  harmless: Only listed addresses can reach it.
  source: AWS API reference

- id: cluster-endpoint-closed
  rule: downtime
  types: [aws_eks_cluster]
  when: vpc_config.endpoint_public_access leaves true
  danger: closes a cluster's public endpoint
  says: Callers outside the VPC lose the Kubernetes API of {it}, and the apply itself may be one of them
  revert: undoes
  note: true
  harmless: The endpoint stays.
  source: AWS API reference

- id: cluster-logs
  rule: safeguard-off
  types: [aws_eks_cluster]
  when: enabled_cluster_log_types loses audit authenticator api
  danger: switches off a cluster's audit log
  says: "{it} stops logging who signs in or what they do"
  harmless: Only the logs of the scheduler or the controllers go.
  source: provider schema

- id: nodes-upgraded
  rule: downtime
  types: [aws_eks_node_group]
  when: version upgrades 2
  unless: force_update_version is true
  danger: replaces a cluster's nodes
  says: >-
    The nodes of {it} are drained and replaced in turn by ones with a new Kubernetes version, which interrupts pods
    that have no replica
  revert: none
  harmless: The version stays.
  source: AWS API reference

- id: nodes-rolled
  rule: downtime
  types: [aws_eks_node_group]
  when: release_version changes
  danger: replaces a cluster's nodes
  says: The nodes of {it} are drained and replaced in turn, which interrupts pods that have no replica
  revert: none
  note: true
  harmless: The version stays.
  source: AWS API reference

- id: nodes-forced
  rule: downtime
  types: [aws_eks_node_group]
  when: version | release_version | launch_template.version changes and force_update_version is true
  danger: replaces a cluster's nodes by force
  says: The nodes of {it} are replaced even where a disruption budget forbids it
  revert: none
  safer: Leave `force_update_version` off.
  harmless: Disruption budgets are respected.
  source: AWS API reference

- id: nodes-evict
  rule: downtime
  types: [aws_eks_node_group]
  when: taint.effect gains NO_EXECUTE
  danger: evicts a node group's pods
  says: Pods on {it} that do not tolerate the new taint are evicted at the apply
  revert: undoes
  harmless: The taint only keeps new pods away.
  source: provider schema

- id: addon-overwrite
  rule: overwrite
  types: [aws_eks_addon]
  when: addon_version | configuration_values changes and resolve_conflicts_on_update is OVERWRITE
  danger: resets an add-on's settings
  says: The update of {it} resets the settings that were changed inside the cluster
  note: true
  harmless: They are preserved.
  source: AWS API reference

- id: cluster-deleted
  rule: downtime
  types: [aws_eks_cluster, aws_ecs_cluster, aws_emr_cluster]
  actions: [delete, replace]
  danger: deletes a cluster
  says: Everything that runs on {it} stops
  revert: none
  harmless: It stays.
  source: provider schema

- id: service-deleted
  rule: downtime
  types: [aws_ecs_service, aws_apprunner_service, aws_elastic_beanstalk_environment]
  actions: [delete]
  unless:
    - desired_count was 0 and scheduling_strategy was REPLICA
    - cluster is-gone aws_ecs_cluster
    - name recurs
  danger: deletes a service
  says: "{it} stops serving at the apply"
  revert: none
  harmless: It runs nothing, or its cluster goes too.
  source: provider schema

- id: function-throttled
  rule: downtime
  types: [aws_lambda_function]
  when: reserved_concurrent_executions becomes 0 and reserved_concurrent_executions was set
  danger: switches off a function
  says: Every call to {it} is refused from the apply on
  revert: undoes
  safer: For no limit, write `-1`.
  harmless: The limit is another number, or `-1` for none.
  source: AWS API reference

- id: function-public
  rule: exposure
  types: [aws_lambda_function_url]
  actions: [create, update, replace]
  when: authorization_type becomes NONE
  danger: opens a function to the public
  says: Anyone on the internet can call the function through {it}, without credentials
  safer: Use `AWS_IAM`, unless the function checks its callers itself.
  harmless: The URL asks for IAM credentials.
  source: AWS API reference

- id: function-permission-replaced
  rule: downtime
  types: [aws_lambda_permission]
  actions: [replace]
  unless: function_name is-new aws_lambda_function
  danger: interrupts a function's trigger
  says: Until {it} is created again, its trigger may not call the function
  revert: none
  note: true
  harmless: The function is new too.
  source: provider schema

- id: trigger-disabled
  rule: downtime
  types:
    [aws_lambda_event_source_mapping, aws_cloudwatch_event_rule, aws_scheduler_schedule, aws_pipes_pipe,
     aws_iot_topic_rule, aws_glue_trigger, aws_ses_receipt_rule]
  when:
    - enabled | is_enabled becomes false and enabled | is_enabled was true and state is not ENABLED
    - state becomes DISABLED
    - desired_state becomes STOPPED
  danger: switches off a trigger
  says: "{it} stops firing at the apply, so the work behind it is no longer done"
  revert: undoes
  harmless: It is switched on.
  source: provider schema

- id: work-refused
  rule: downtime
  types: [aws_batch_job_queue, aws_batch_compute_environment, aws_athena_workgroup, aws_media_convert_queue]
  when:
    - state becomes DISABLED
    - status becomes PAUSED
  danger: stops a queue of jobs
  says: "{it} starts no new work from the apply on"
  revert: undoes
  harmless: It is switched on.
  source: provider schema

- id: replication-stopped
  rule: downtime
  types:
    [aws_dms_replication_task, aws_dms_replication_config, aws_kinesisanalyticsv2_application,
     aws_kinesis_analytics_application]
  when: >-
    start_replication_task | start_replication | start_application becomes false and start_replication_task |
    start_replication | start_application was true
  danger: stops a data pipeline
  says: "{it} stops at the apply, and its target falls behind"
  revert: undoes
  harmless: It is started.
  source: provider schema
