- id: public-network
  rule: exposure
  types:
    - azurerm_ai_foundry
    - azurerm_ai_services
    - azurerm_api_management
    - azurerm_app_configuration
    - azurerm_automation_account
    - azurerm_batch_account
    - azurerm_cognitive_account
    - azurerm_container_app_environment
    - azurerm_container_registry
    - azurerm_cosmosdb_account
    - azurerm_dashboard_grafana
    - azurerm_data_factory
    - azurerm_databricks_workspace
    - azurerm_eventgrid_domain
    - azurerm_eventgrid_namespace
    - azurerm_eventgrid_topic
    - azurerm_eventhub_namespace
    - azurerm_function_app_flex_consumption
    - azurerm_healthcare_dicom_service
    - azurerm_healthcare_service
    - azurerm_iothub
    - azurerm_iothub_dps
    - azurerm_key_vault
    - azurerm_key_vault_managed_hardware_security_module
    - azurerm_kusto_cluster
    - azurerm_linux_function_app
    - azurerm_linux_function_app_slot
    - azurerm_linux_web_app
    - azurerm_linux_web_app_slot
    - azurerm_logic_app_standard
    - azurerm_machine_learning_workspace
    - azurerm_managed_redis
    - azurerm_mongo_cluster
    - azurerm_monitor_workspace
    - azurerm_mssql_managed_instance
    - azurerm_mssql_server
    - azurerm_mysql_flexible_server
    - azurerm_postgresql_flexible_server
    - azurerm_postgresql_server
    - azurerm_purview_account
    - azurerm_recovery_services_vault
    - azurerm_redis_cache
    - azurerm_search_service
    - azurerm_servicebus_namespace
    - azurerm_signalr_service
    - azurerm_static_web_app
    - azurerm_storage_account
    - azurerm_synapse_workspace
    - azurerm_web_pubsub
    - azurerm_windows_function_app
    - azurerm_windows_function_app_slot
    - azurerm_windows_web_app
    - azurerm_windows_web_app_slot
  when:
    - >-
      public_network_access_enabled | public_network_enabled | public_data_endpoint_enabled leaves false and
      public_network_access_enabled | public_network_enabled | public_data_endpoint_enabled is true
    - public_network_access leaves Disabled and public_network_access is Enabled
  unless:
    - >-
      network_rules.default_action | network_acls.default_action | network_rule_set.default_action |
      network_rulesets.default_action | site_config.ip_restriction_default_action is Deny
    - ip_range_filter | allowed_ips | allowed_ip_ranges | inbound_ip_rule is filled
  danger: gives a private service a public endpoint
  says: "{it} gets an endpoint on the internet, where it had only private ones"
  harmless: Its own network rules deny by default, or public access is switched off.
  source: provider manual

- id: network-default-allow
  rule: exposure
  types:
    - azurerm_storage_account
    - azurerm_storage_account_network_rules
    - azurerm_key_vault
    - azurerm_key_vault_managed_hardware_security_module
    - azurerm_cognitive_account
    - azurerm_ai_services
    - azurerm_container_registry
    - azurerm_servicebus_namespace
    - azurerm_eventhub_namespace
    - azurerm_iothub
    - azurerm_signalr_service_network_acl
    - azurerm_web_pubsub_network_acl
  when:
    - >-
      default_action | network_rules.default_action | network_acls.default_action | network_rule_set.default_action |
      network_rulesets.default_action leaves Deny
    - >-
      ip_rules | network_rules.ip_rules | network_acls.ip_rules | network_rule_set.ip_rules |
      network_rule_set.ip_rule.ip_range | network_rule_set.ip_rule.ip_mask | network_rulesets.ip_rule.ip_mask gains
      0.0.0.0/0 and default_action | network_rules.default_action | network_acls.default_action |
      network_rule_set.default_action | network_rulesets.default_action was Deny
  unless: public_network_access_enabled is false
  danger: opens a service to every network
  says: The firewall of {it} lets in every address on the internet
  safer: Keep `Deny`, and list the addresses that need access.
  harmless: Public network access is off, or the default becomes `Deny`.
  source: provider manual

- id: address-list-open
  rule: exposure
  types:
    - azurerm_cosmosdb_account
    - azurerm_search_service
    - azurerm_kusto_cluster
    - azurerm_eventgrid_domain
    - azurerm_eventgrid_topic
  when:
    - >-
      ip_range_filter | allowed_ips | allowed_ip_ranges | inbound_ip_rule leaves filled and
      is_virtual_network_filter_enabled is not true
    - >-
      ip_range_filter | allowed_ips | allowed_ip_ranges | inbound_ip_rule.ip_mask gains 0.0.0.0/0 and ip_range_filter |
      allowed_ips | allowed_ip_ranges | inbound_ip_rule was filled
    - is_virtual_network_filter_enabled leaves true and ip_range_filter is blank
  unless: public_network_access_enabled is false
  danger: opens a service to every network
  says: "{it} can be reached from any address on the internet"
  harmless: Public network access is off, or a list of addresses stays.
  source: provider manual

- id: plain-connections
  rule: exposure
  types:
    - azurerm_storage_account
    - azurerm_redis_cache
    - azurerm_postgresql_server
    - azurerm_container_app
    - azurerm_linux_web_app
    - azurerm_linux_web_app_slot
    - azurerm_windows_web_app
    - azurerm_windows_web_app_slot
    - azurerm_linux_function_app
    - azurerm_linux_function_app_slot
    - azurerm_windows_function_app
    - azurerm_windows_function_app_slot
    - azurerm_function_app_flex_consumption
    - azurerm_app_service
    - azurerm_function_app
    - azurerm_logic_app_standard
    - azurerm_spring_cloud_app
    - azurerm_cdn_frontdoor_route
  when:
    - https_traffic_only_enabled | https_only | ssl_enforcement_enabled leaves true
    - https_redirect_enabled leaves true and supported_protocols is Http
    - >-
      non_ssl_port_enabled | ingress.allow_insecure_connections leaves false and non_ssl_port_enabled |
      ingress.allow_insecure_connections is true
    - site_config.ftps_state becomes AllAllowed
  danger: allows unencrypted connections
  says: "{it} takes connections without TLS, over which credentials and data travel in the clear"
  harmless: TLS is required.
  source: provider manual

- id: old-tls
  rule: safeguard-off
  types:
    - azurerm_storage_account
    - azurerm_redis_cache
    - azurerm_mssql_server
    - azurerm_mssql_managed_instance
    - azurerm_postgresql_server
    - azurerm_cosmosdb_account
    - azurerm_eventhub_namespace
    - azurerm_servicebus_namespace
    - azurerm_linux_web_app
    - azurerm_linux_web_app_slot
    - azurerm_windows_web_app
    - azurerm_windows_web_app_slot
    - azurerm_linux_function_app
    - azurerm_linux_function_app_slot
    - azurerm_windows_function_app
    - azurerm_windows_function_app_slot
    - azurerm_function_app_flex_consumption
    - azurerm_app_service
    - azurerm_function_app
    - azurerm_logic_app_standard
  when: >-
    min_tls_version | minimum_tls_version | minimal_tls_version | ssl_minimal_tls_version_enforced |
    site_config.minimum_tls_version | site_config.scm_minimum_tls_version | site_config.min_tls_version falls
    /Disabled$/ /(1[._]0|Tls)$/ /1[._]?1$/ /1[._]?[23]$/
  danger: allows outdated TLS versions
  says: "{it} allows TLS versions below 1.2, which have known weaknesses"
  harmless: The minimum stays at 1.2 or above.
  source: provider manual

- id: no-authentication
  rule: exposure
  types: [azurerm_redis_cache]
  when: redis_configuration.authentication_enabled leaves true and redis_configuration.authentication_enabled is false
  danger: switches off a cache's authentication
  says: Anyone who can reach {it} can read and write it without a key
  harmless: Authentication is switched on.
  source: provider manual

- id: keys-refused
  rule: downtime
  types: &keyed
    - azurerm_storage_account
    - azurerm_kubernetes_cluster
    - azurerm_redis_cache
    - azurerm_cosmosdb_account
    - azurerm_postgresql_flexible_server
    - azurerm_mssql_server
    - azurerm_servicebus_namespace
    - azurerm_eventhub_namespace
    - azurerm_eventgrid_domain
    - azurerm_eventgrid_topic
    - azurerm_iothub
    - azurerm_app_configuration
    - azurerm_cognitive_account
    - azurerm_ai_services
    - azurerm_search_service
    - azurerm_signalr_service
    - azurerm_web_pubsub
    - azurerm_application_insights
    - azurerm_log_analytics_workspace
  when:
    - >-
      shared_access_key_enabled | local_auth_enabled | local_authentication_enabled | access_keys_authentication_enabled
      | authentication.password_auth_enabled leaves true
    - >-
      local_authentication_disabled | local_account_disabled | azuread_administrator.azuread_authentication_only becomes
      true
  danger: locks out clients that use keys or passwords
  says: From the apply on, {it} refuses clients that sign in with its keys or local accounts
  revert: undoes
  safer: Check first that every client signs in with Entra ID.
  harmless: The resource is new.
  source: provider manual

- id: keys-accepted
  rule: safeguard-off
  types: *keyed
  when:
    - >-
      shared_access_key_enabled | local_auth_enabled | local_authentication_enabled | access_keys_authentication_enabled
      | authentication.password_auth_enabled leaves false
    - >-
      local_authentication_disabled | local_account_disabled | azuread_administrator.azuread_authentication_only leaves
      true
  danger: allows sign-in with shared keys or passwords
  says: "{it} accepts its keys or local accounts, which bypass Entra ID"
  harmless: The resource is new.
  source: provider manual

- id: purge-protection
  rule: irreversible
  types: [azurerm_key_vault, azurerm_app_configuration]
  when: purge_protection_enabled becomes true
  danger: switches on purge protection for good
  says: >-
    Nobody can switch the purge protection of {it} off again, and once deleted it holds its name until its retention
    ends
  harmless: The resource is new.
  source: provider manual

- id: vault-setting-refused
  rule: will-fail
  types: [azurerm_key_vault]
  when:
    - purge_protection_enabled leaves true
    - soft_delete_retention_days changes and soft_delete_retention_days was filled
  danger: changes a vault's setting that is fixed
  says: The apply fails at {it}, because this setting cannot be changed once it is made
  harmless: The vault is new.
  source: provider source

- id: vault-permission-model
  rule: downtime
  types: [azurerm_key_vault]
  when: rbac_authorization_enabled | enable_rbac_authorization changes
  danger: switches a vault's permission model
  says: "{it} switches between access policies and roles at the apply, and refuses clients that have only the old kind"
  revert: undoes
  safer: Grant the same access in the new model first.
  harmless: The vault is new.
  source: provider manual

- id: key-operations
  rule: downtime
  types: [azurerm_key_vault_key, azurerm_key_vault_managed_hardware_security_module_key]
  when: key_opts loses decrypt unwrapKey
  danger: stops a key from decrypting
  says: What is encrypted with {it} can no longer be opened through that operation
  revert: undoes
  harmless: The key gains an operation.
  source: provider schema

- id: key-expires-sooner
  rule: downtime
  types: [azurerm_key_vault_key, azurerm_key_vault_managed_hardware_security_module_key]
  when: expiration_date falls
  danger: makes a key expire sooner
  says: "{it} expires sooner, and can then no longer encrypt or sign"
  revert: undoes
  harmless: The date moves later, or the key gets its first one.
  source: provider schema

- id: customer-key-removed
  rule: safeguard-off
  types: [azurerm_storage_account, azurerm_cognitive_account, azurerm_mysql_flexible_server]
  when: customer_managed_key leaves set
  danger: drops a customer-managed key
  says: "{it} goes back to a key that Microsoft manages, so revoking yours no longer locks its data"
  harmless: A key of your own is set.
  source: provider manual

- id: lock-deleted
  rule: safeguard-off
  types: [azurerm_management_lock]
  actions: [delete]
  unless: scope recurs
  danger: removes a management lock
  says: Without {it}, what it covered can be deleted again
  harmless: Another lock covers the same scope.
  source: provider manual

- id: lock-read-only
  rule: downtime
  types: [azurerm_management_lock]
  actions: [create, replace]
  when: lock_level becomes ReadOnly
  note: true
  danger: makes resources read-only
  says: Under {it}, later applies fail, and so do calls such as listing a storage account's keys or starting a machine
  revert: undoes
  harmless: The lock only forbids deletion.
  source: Azure manual on locks

- id: policy-unenforced
  rule: safeguard-off
  types:
    - azurerm_management_group_policy_assignment
    - azurerm_subscription_policy_assignment
    - azurerm_resource_group_policy_assignment
    - azurerm_resource_policy_assignment
  when: enforce leaves true
  danger: stops enforcing a policy
  says: "{it} only reports what breaks its policy, and no longer denies or corrects it"
  harmless: The policy is enforced.
  source: provider manual

- id: defender-off
  rule: safeguard-off
  types:
    - azurerm_security_center_subscription_pricing
    - azurerm_advanced_threat_protection
    - azurerm_mssql_server_security_alert_policy
    - azurerm_mssql_managed_instance_security_alert_policy
    - azurerm_synapse_workspace_security_alert_policy
    - azurerm_mssql_database
    - azurerm_postgresql_server
  when:
    - tier leaves Standard
    - enabled | threat_detection_policy.enabled leaves true
    - state | policy_state | threat_detection_policy.state leaves Enabled
  danger: switches off threat detection
  says: With {it}, Microsoft Defender stops looking for attacks
  harmless: The detection is switched on.
  source: provider manual

- id: defender-deleted
  rule: safeguard-off
  types: [azurerm_security_center_subscription_pricing]
  actions: [delete]
  when: tier was Standard
  unless: resource_type recurs tier
  danger: switches off threat detection
  says: Without {it}, the plan goes back to the free tier, and Microsoft Defender stops looking for attacks
  harmless: The plan was free.
  source: provider manual

- id: registry-admin-off
  rule: downtime
  types: [azurerm_container_registry]
  when: admin_enabled leaves true
  danger: locks out a registry's admin user
  says: "{it} refuses whoever still pulls or pushes as its admin user"
  revert: undoes
  note: true
  harmless: The resource is new.
  source: provider schema

- id: registry-admin-on
  rule: safeguard-off
  types: [azurerm_container_registry]
  when: admin_enabled leaves false
  danger: allows sign-in with shared keys or passwords
  says: "{it} accepts the password of its admin user, which bypasses Entra ID"
  harmless: The resource is new.
  source: provider schema
