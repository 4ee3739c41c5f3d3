variable "after" { type = bool }

locals {
  side = var.after ? "after" : "before"
}

resource "google_sql_database_instance" "deletion-protection" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name                = "deletion-protection-${each.key}"
  database_version    = "POSTGRES_15"
  deletion_protection = each.value[local.side]
  settings { tier = "db-custom-2-7680" }
}

resource "google_bigtable_table" "deletion-protection__bigtable" {
  for_each = {
    harmful  = { before = "PROTECTED", after = "UNPROTECTED" }
    harmless = { before = "UNPROTECTED", after = "PROTECTED" }
  }

  name                = "deletion-protection-${each.key}"
  instance_name       = "main"
  deletion_protection = each.value[local.side]
}

resource "google_project" "deletion-policy" {
  for_each = {
    harmful  = { before = "PREVENT", after = "DELETE" }
    harmless = { before = "DELETE", after = "PREVENT" }
  }

  name            = "Shop"
  project_id      = "deletion-policy-${each.key}"
  deletion_policy = each.value[local.side]
}

resource "google_resource_manager_lien" "lien-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmful", "harmless"])

  parent          = "projects/lien-deleted-${each.key}"
  origin          = "terraform"
  reason          = "production"
  restrictions    = ["resourcemanager.projects.delete"]
  deletion_policy = var.after ? "PREVENT" : "DELETE"
}

resource "google_project" "billing-unlinked" {
  for_each = {
    harmful  = { before = "000000-000000-000001", after = null }
    harmless = { before = "000000-000000-000001", after = "000000-000000-000002" }
  }

  name            = "Shop"
  project_id      = "billing-unlinked-${each.key}"
  billing_account = each.value[local.side]
}

resource "google_project_service" "api-disabled" {
  for_each = toset(var.after ? [] : ["harmful", "harmless"])

  project            = "api-disabled-${each.key}"
  service            = "run.googleapis.com"
  disable_on_destroy = each.key == "harmful" ? true : false
}

resource "google_project_iam_policy" "project-policy-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmful", "harmless"])

  project     = "project-policy-delet-${each.key}"
  policy_data = jsonencode({ bindings = [{ role = "roles/viewer", members = var.after ? ["group:staff@example.com"] : ["group:staff@example.com", "user:ann@example.com"] }] })
}

resource "google_service_account" "account-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmful", "harmless"])

  account_id   = "account-deleted-${each.key}"
  display_name = var.after ? "Shop" : "App"
}

resource "google_iam_workload_identity_pool" "id-stays-taken" {
  for_each = toset(var.after ? ["harmless"] : ["harmful", "harmless"])

  workload_identity_pool_id = "id-stays-taken-${each.key}"
  display_name              = var.after ? "Builds" : "CI"
}

resource "google_project_default_service_accounts" "default-accounts-removed" {
  for_each = toset(var.after ? ["harmful", "harmless"] : [])

  project = "default-accounts-rem-${each.key}"
  action  = each.key == "harmful" ? "DELETE" : "DEPRIVILEGE"
}

resource "google_service_account" "identity-disabled" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  account_id = "identity-disabled-${each.key}"
  disabled   = each.value[local.side]
}

resource "google_iam_workload_identity_pool_provider" "federation-unfiltered" {
  for_each = {
    harmful  = { before = "assertion.repository_owner == 'shop'", after = null }
    harmless = { before = null, after = "assertion.repository_owner == 'shop'" }
  }

  workload_identity_pool_id          = "ci-pool"
  workload_identity_pool_provider_id = "federation-unfiltere-${each.key}"
  attribute_mapping                  = { "google.subject" = "assertion.sub" }
  attribute_condition                = each.value[local.side]
  oidc { issuer_uri = "https://token.actions.githubusercontent.com" }
}

resource "google_kms_crypto_key_version" "key-disabled" {
  for_each = {
    harmful  = { before = "ENABLED", after = "DISABLED" }
    harmless = { before = "DISABLED", after = "ENABLED" }
  }

  crypto_key = "projects/shop/locations/global/keyRings/main/cryptoKeys/key-disabled-${each.key}"
  state      = each.value[local.side]
}

resource "google_kms_crypto_key" "key-rotation-off" {
  for_each = {
    harmful  = { before = "7776000s", after = null }
    harmless = { before = "7776000s", after = "15552000s" }
  }

  name            = "key-rotation-off-${each.key}"
  key_ring        = "projects/shop/locations/global/keyRings/main"
  rotation_period = each.value[local.side]
}

resource "google_secret_manager_secret" "secret-expiry" {
  for_each = {
    harmful  = { before = null, after = "86400s" }
    harmless = { before = "86400s", after = null }
  }

  secret_id = "secret-expiry-${each.key}"
  ttl       = each.value[local.side]
  replication {
    auto {}
  }
}

resource "google_secret_manager_secret" "secret-destroy-delay" {
  for_each = {
    harmful  = { before = "2592000s", after = null }
    harmless = { before = null, after = "2592000s" }
  }

  secret_id           = "secret-destroy-delay-${each.key}"
  version_destroy_ttl = each.value[local.side]
  replication {
    auto {}
  }
}

resource "google_secret_manager_secret_version" "secret-version-disabled" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  secret      = "projects/shop/secrets/secret-version-disab-${each.key}"
  secret_data = "example-one"
  enabled     = each.value[local.side]
}

resource "google_secret_manager_secret_version" "secret-version-replaced" {
  for_each = toset(["harmful", "harmless"])

  secret          = "projects/shop/secrets/secret-version-repla-${each.key}"
  secret_data     = var.after ? "example-two" : "example-one"
  deletion_policy = each.key == "harmful" ? "DELETE" : "ABANDON"
}

resource "google_apikeys_key" "api-key-unrestricted" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name = "api-key-unrestricted-${each.key}"
  dynamic "restrictions" {
    for_each = each.value[local.side] ? [1] : []
    content {
      api_targets { service = "translate.googleapis.com" }
    }
  }
}

resource "google_logging_project_bucket_config" "log-retention" {
  for_each = {
    harmful  = { before = 400, after = 30 }
    harmless = { before = 30, after = 400 }
  }

  project        = "shop"
  location       = "global"
  bucket_id      = "log-retention-${each.key}"
  retention_days = each.value[local.side]
}

resource "google_logging_project_bucket_config" "log-lock" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = false, after = false }
  }

  project     = "shop"
  location    = "global"
  bucket_id   = "log-lock-${each.key}"
  locked      = each.value[local.side]
  description = var.after ? "Audit logs" : "Audit"
}

resource "google_logging_project_bucket_config" "log-lock-holds" {
  for_each = toset(["harmful", "harmless"])

  project        = "shop"
  location       = "global"
  bucket_id      = "log-lock-holds-${each.key}"
  locked         = each.key == "harmful" ? true : false
  retention_days = var.after ? 400 : 30
}

resource "google_logging_project_bucket_config" "log-one-way" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = false, after = false }
  }

  project          = "shop"
  location         = "global"
  bucket_id        = "log-one-way-${each.key}"
  enable_analytics = each.value[local.side]
  description      = var.after ? "App logs" : "App"
}

resource "google_logging_project_sink" "log-sink-off" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  name        = "log-sink-off-${each.key}"
  destination = "storage.googleapis.com/logs"
  disabled    = each.value[local.side]
}

resource "google_logging_project_sink" "log-sink-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmful", "harmless"])

  name        = "log-sink-deleted-${each.key}"
  destination = "storage.googleapis.com/logs"
  filter      = each.key == "harmful" ? "severity>=INFO" : "severity>=ERROR"
  description = var.after ? "Archive" : "Export"
}

resource "google_logging_project_exclusion" "audit-logs-excluded" {
  for_each = toset(var.after ? ["harmful", "harmless"] : [])

  name   = "audit-logs-excluded-${each.key}"
  filter = each.key == "harmful" ? "logName:\"cloudaudit.googleapis.com\"" : "severity<INFO"
}

resource "google_project_iam_audit_config" "audit-logs-cut" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  project = "audit-logs-cut-${each.key}"
  service = "allServices"
  audit_log_config { log_type = "ADMIN_READ" }
  dynamic "audit_log_config" {
    for_each = each.value[local.side] ? [1] : []
    content {
      log_type = "DATA_WRITE"
    }
  }
}

resource "google_project_iam_audit_config" "audit-config-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmful", "harmless"])

  project = "audit-config-deleted-${each.key}"
  service = "allServices"
  audit_log_config { log_type = "ADMIN_READ" }
  dynamic "audit_log_config" {
    for_each = var.after ? [1] : []
    content {
      log_type = "DATA_WRITE"
    }
  }
}

resource "google_monitoring_alert_policy" "alert-off" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  display_name = "alert-off-${each.key}"
  combiner     = "OR"
  enabled      = each.value[local.side]
  conditions {
    display_name = "errors"
    condition_matched_log { filter = "severity=ERROR" }
  }
}

resource "google_org_policy_policy" "constraint-lifted" {
  for_each = {
    harmful  = { before = "TRUE", after = "FALSE" }
    harmless = { before = "FALSE", after = "TRUE" }
  }

  name   = "projects/constraint-lifted-${each.key}/policies/iam.disableServiceAccountKeyCreation"
  parent = "projects/constraint-lifted-${each.key}"
  spec {
    rules { enforce = each.value[local.side] }
  }
}

resource "google_binary_authorization_policy" "images-unchecked" {
  for_each = {
    harmful  = { before = "ENFORCED_BLOCK_AND_AUDIT_LOG", after = "DRYRUN_AUDIT_LOG_ONLY" }
    harmless = { before = "DRYRUN_AUDIT_LOG_ONLY", after = "ENFORCED_BLOCK_AND_AUDIT_LOG" }
  }

  project = "images-unchecked-${each.key}"
  default_admission_rule {
    evaluation_mode  = "ALWAYS_DENY"
    enforcement_mode = each.value[local.side]
  }
}

resource "google_access_context_manager_service_perimeter" "perimeter-shrinks" {
  for_each = {
    harmful  = { before = ["bigquery.googleapis.com", "storage.googleapis.com"], after = ["bigquery.googleapis.com"] }
    harmless = { before = ["bigquery.googleapis.com"], after = ["bigquery.googleapis.com", "storage.googleapis.com"] }
  }

  parent = "accessPolicies/1"
  name   = "accessPolicies/1/servicePerimeters/${each.key}"
  title  = "Data"
  status { restricted_services = each.value[local.side] }
}

resource "google_compute_router" "deletion-policy__any-type" {
  for_each = { harmful = ["PREVENT", "DELETE"], harmless = ["DELETE", "PREVENT"] }

  name            = each.key
  network         = "shop"
  deletion_policy = each.value[var.after ? 1 : 0]
}
