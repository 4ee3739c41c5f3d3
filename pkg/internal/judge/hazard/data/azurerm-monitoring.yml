- id: log-retention
  rule: data-expiry
  types:
    - azurerm_log_analytics_workspace
    - azurerm_log_analytics_workspace_table
    - azurerm_log_analytics_workspace_table_custom_log
    - azurerm_application_insights
  when:
    - retention_in_days falls and retention_in_days is >0 and total_retention_in_days is not filled
    - total_retention_in_days falls and total_retention_in_days is >0
  danger: shortens how long logs are kept
  says: The older logs in {it} are deleted
  safer: Export what must be kept first.
  harmless: Logs are kept longer, or a table's total retention stays.
  source: provider manual

- id: audit-retention
  rule: data-expiry
  types:
    - azurerm_mssql_server_extended_auditing_policy
    - azurerm_mssql_database_extended_auditing_policy
    - azurerm_synapse_workspace_extended_auditing_policy
    - azurerm_synapse_sql_pool_extended_auditing_policy
    - azurerm_network_watcher_flow_log
  when:
    - retention_in_days falls
    - retention_policy.days falls and retention_policy.enabled is true
    - retention_policy.enabled becomes true and retention_policy.days is >0
  forever: [0, unset]
  danger: shortens how long audit logs are kept
  says: The logs that {it} writes to storage are deleted sooner
  harmless: Logs are kept longer.
  source: provider manual

- id: log-cap
  rule: safeguard-off
  types: [azurerm_log_analytics_workspace, azurerm_application_insights]
  when: daily_quota_gb | daily_data_cap_in_gb falls
  forever: [-1]
  note: true
  danger: caps how much is logged each day
  says: Once {it} reaches its daily cap, it drops the rest of that day's logs
  harmless: The cap rises or goes.
  source: provider manual

- id: audit-off
  rule: safeguard-off
  types:
    - azurerm_mssql_server_extended_auditing_policy
    - azurerm_mssql_database_extended_auditing_policy
    - azurerm_mssql_server_microsoft_support_auditing_policy
    - azurerm_network_watcher_flow_log
    - azurerm_log_analytics_data_export_rule
  when: enabled leaves true
  danger: switches off an audit log
  says: "{it} stops recording, and what happens meanwhile leaves no trace there"
  harmless: The log is switched on.
  source: provider manual

- id: log-category-dropped
  rule: safeguard-off
  types: [azurerm_monitor_diagnostic_setting, azurerm_monitor_aad_diagnostic_setting]
  when:
    - enabled_log loses and enabled_log.category loses and enabled_log.category_group is not filled
    - enabled_log loses and enabled_log.category_group loses
  unless: enabled_log.category_group is allLogs
  danger: stops collecting a kind of log
  says: "{it} stops collecting a kind of log, which then leaves no record there"
  harmless: A category is added, or `allLogs` takes its place.
  source: provider manual

- id: diagnostics-deleted
  rule: safeguard-off
  types: [azurerm_monitor_diagnostic_setting, azurerm_monitor_aad_diagnostic_setting]
  actions: [delete]
  when: enabled_log was set
  unless:
    - target_resource_id was set and target_resource_id recurs
    - >-
      target_resource_id is-gone azurerm_key_vault azurerm_kubernetes_cluster azurerm_mssql_database
      azurerm_postgresql_flexible_server azurerm_mysql_flexible_server azurerm_cosmosdb_account
      azurerm_container_registry azurerm_linux_web_app azurerm_windows_web_app azurerm_linux_function_app
      azurerm_windows_function_app azurerm_application_gateway azurerm_firewall azurerm_network_security_group
      azurerm_virtual_network
  danger: stops collecting logs
  says: Without {it}, the logs that it sent are no longer collected
  harmless: It sent only metrics, another setting has the same source, or the source goes too.
  source: provider schema

- id: audit-deleted
  rule: safeguard-off
  types:
    - azurerm_mssql_server_extended_auditing_policy
    - azurerm_mssql_database_extended_auditing_policy
    - azurerm_synapse_workspace_extended_auditing_policy
    - azurerm_synapse_sql_pool_extended_auditing_policy
    - azurerm_network_watcher_flow_log
  actions: [delete]
  unless:
    - enabled was false
    - >-
      server_id | database_id | target_resource_id is-gone azurerm_mssql_server azurerm_mssql_database
      azurerm_virtual_network azurerm_network_security_group
  danger: removes an audit log
  says: Without {it}, what it recorded leaves no trace there
  harmless: It was off, or what it watched goes too.
  source: provider schema

- id: alert-disabled
  rule: safeguard-off
  types:
    - azurerm_monitor_action_group
    - azurerm_monitor_metric_alert
    - azurerm_monitor_activity_log_alert
    - azurerm_monitor_scheduled_query_rules_alert
    - azurerm_monitor_scheduled_query_rules_alert_v2
    - azurerm_monitor_smart_detector_alert_rule
    - azurerm_sentinel_alert_rule_scheduled
    - azurerm_sentinel_alert_rule_nrt
  when: enabled leaves true
  danger: silences an alert
  says: "{it} no longer alerts anyone"
  harmless: The alert is enabled.
  source: provider manual

- id: autoscale-disabled
  rule: safeguard-off
  types: [azurerm_monitor_autoscale_setting]
  when: enabled leaves true
  danger: switches off autoscaling
  says: With {it} off, its target stays at its present size whatever the load
  harmless: Autoscaling is switched on.
  source: provider manual
