variable "after" { type = bool }

locals {
  side = var.after ? "after" : "before"
}

resource "google_storage_bucket" "bucket-expiry" {
  for_each = {
    harmful  = { before = 365, after = 30 }
    harmless = { before = 30, after = 365 }
  }

  name     = "bucket-expiry-${each.key}"
  location = "US"
  lifecycle_rule {
    action { type = "Delete" }
    condition { age = each.value[local.side] }
  }
}

resource "google_storage_bucket" "bucket-expiry__added" {
  for_each = toset(["harmful", "harmless"])

  name     = "bucket-expiry-added-${each.key}"
  location = "US"
  dynamic "lifecycle_rule" {
    for_each = var.after ? [1] : []
    content {
      action { type = each.key == "harmful" ? "Delete" : "AbortIncompleteMultipartUpload" }
      condition { age = 7 }
    }
  }
}

resource "google_storage_bucket" "bucket-expiry__prefix" {
  for_each = {
    harmful  = { before = ["tmp/"], after = [] }
    harmless = { before = [], after = ["tmp/"] }
  }

  name     = "bucket-expiry-prefix-${each.key}"
  location = "US"
  lifecycle_rule {
    action { type = "Delete" }
    condition {
      age            = 7
      matches_prefix = each.value[local.side]
    }
  }
}

resource "google_storage_bucket" "bucket-expiry__swapped" {
  for_each = {
    harmful  = { before = 365, after = 30 }
    harmless = { before = 30, after = 365 }
  }

  name     = "bucket-expiry-swappe-${each.key}"
  location = "US"
  lifecycle_rule {
    action { type = "Delete" }
    condition { age = each.value[local.side] }
  }
  lifecycle_rule {
    action {
      type          = "SetStorageClass"
      storage_class = "COLDLINE"
    }
    condition { age = var.after ? 10 : 90 }
  }
}

resource "google_storage_bucket" "bucket-version-expiry" {
  for_each = {
    harmful  = { before = 10, after = 1 }
    harmless = { before = 1, after = 10 }
  }

  name     = "bucket-version-expir-${each.key}"
  location = "US"
  lifecycle_rule {
    action { type = "Delete" }
    condition { num_newer_versions = each.value[local.side] }
  }
}

resource "google_storage_bucket" "bucket-version-cleanup" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  name     = "bucket-version-clean-${each.key}"
  location = "US"
  dynamic "lifecycle_rule" {
    for_each = each.value[local.side] ? [1] : []
    content {
      action { type = "Delete" }
      condition { num_newer_versions = 3 }
    }
  }
}

resource "google_storage_bucket" "bucket-lock" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = false, after = false }
  }

  name     = "bucket-lock-${each.key}"
  location = "US"
  retention_policy {
    retention_period = var.after ? 172800 : 86400
    is_locked        = each.value[local.side]
  }
}

resource "google_storage_bucket" "bucket-locked-retention" {
  for_each = {
    harmful  = { before = 172800, after = 86400 }
    harmless = { before = 86400, after = 172800 }
  }

  name     = "bucket-locked-retent-${each.key}"
  location = "US"
  retention_policy {
    is_locked        = true
    retention_period = each.value[local.side]
  }
}

resource "google_storage_bucket" "bucket-retention" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name     = "bucket-retention-${each.key}"
  location = "US"
  dynamic "retention_policy" {
    for_each = each.value[local.side] ? [1] : []
    content {
      retention_period = 31536000
    }
  }
}

resource "google_storage_bucket" "bucket-versioning" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name     = "bucket-versioning-${each.key}"
  location = "US"
  versioning { enabled = each.value[local.side] }
}

resource "google_storage_bucket" "bucket-soft-delete" {
  for_each = {
    harmful  = { before = 604800, after = 0 }
    harmless = { before = 0, after = 604800 }
  }

  name     = "bucket-soft-delete-${each.key}"
  location = "US"
  soft_delete_policy { retention_duration_seconds = each.value[local.side] }
}

resource "google_storage_bucket" "bucket-public-prevention" {
  for_each = {
    harmful  = { before = "enforced", after = "inherited" }
    harmless = { before = "inherited", after = "enforced" }
  }

  name                     = "bucket-public-preven-${each.key}"
  location                 = "US"
  public_access_prevention = each.value[local.side]
}

resource "google_storage_bucket" "bucket-acls-return" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name                        = "bucket-acls-return-${each.key}"
  location                    = "US"
  uniform_bucket_level_access = each.value[local.side]
}

resource "google_storage_bucket" "bucket-ip-filter" {
  for_each = {
    harmful  = { before = "Enabled", after = "Disabled" }
    harmless = { before = "Disabled", after = "Enabled" }
  }

  name     = "bucket-ip-filter-${each.key}"
  location = "US"
  ip_filter {
    allow_all_service_agent_access = true
    mode                           = each.value[local.side]
  }
}

resource "google_storage_bucket" "requester-pays" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  name           = "requester-pays-${each.key}"
  location       = "US"
  requester_pays = each.value[local.side]
}

resource "google_storage_bucket" "own-key-removed" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name     = "own-key-removed-${each.key}"
  location = "US"
  dynamic "encryption" {
    for_each = each.value[local.side] ? [1] : []
    content {
      default_kms_key_name = "projects/shop/locations/us/keyRings/main/cryptoKeys/data"
    }
  }
}

resource "google_storage_bucket_acl" "storage-public-acl" {
  for_each = {
    harmful  = { before = "private", after = "publicRead" }
    harmless = { before = "publicRead", after = "private" }
  }

  bucket         = "storage-public-acl-${each.key}"
  predefined_acl = each.value[local.side]
}

resource "google_storage_transfer_job" "transfer-deletes" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  description = "transfer-deletes-${each.key}"
  transfer_spec {
    gcs_data_source { bucket_name = "uploads" }
    gcs_data_sink { bucket_name = "archive" }
    transfer_options { delete_objects_unique_in_sink = each.value[local.side] }
  }
}

resource "google_storage_bucket" "force-destroy" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  name          = "force-destroy-${each.key}"
  location      = "US"
  force_destroy = each.value[local.side]
}

resource "google_bigquery_table" "column-dropped" {
  for_each = {
    harmful  = { before = ["id", "customer", "total"], after = ["id", "total"] }
    harmless = { before = ["id", "total"], after = ["id", "customer", "total"] }
  }

  dataset_id = "sales"
  table_id   = replace("column-dropped-${each.key}", "-", "_")
  schema     = jsonencode([for name in each.value[local.side] : { name = name, type = "STRING" }])
}

resource "google_bigquery_table" "column-dropped__view" {
  for_each = toset(["harmful", "harmless"])

  dataset_id = "sales"
  table_id   = replace("column-dropped-view-${each.key}", "-", "_")
  schema     = jsonencode([for name in slice(["id", "customer"], 0, var.after ? 1 : 2) : { name = name, type = "STRING" }])
  dynamic "view" {
    for_each = each.key == "harmless" ? [1] : []
    content {
      query = "SELECT 1"
    }
  }
}

resource "google_bigquery_table" "partition-expiry" {
  for_each = {
    harmful  = { before = 31536000000, after = 604800000 }
    harmless = { before = 604800000, after = 31536000000 }
  }

  dataset_id = "sales"
  table_id   = replace("partition-expiry-${each.key}", "-", "_")
  time_partitioning {
    type          = "DAY"
    expiration_ms = each.value[local.side]
  }
}

resource "google_bigquery_table" "table-expiry" {
  for_each = {
    harmful  = { before = 0, after = 1900000000000 }
    harmless = { before = 1900000000000, after = 0 }
  }

  dataset_id      = "sales"
  table_id        = replace("table-expiry-${each.key}", "-", "_")
  expiration_time = each.value[local.side]
}

resource "google_bigquery_dataset" "dataset-expiry" {
  for_each = {
    harmful  = { before = null, after = 86400000 }
    harmless = { before = 86400000, after = null }
  }

  dataset_id                  = replace("dataset-expiry-${each.key}", "-", "_")
  default_table_expiration_ms = each.value[local.side]
}

resource "google_pubsub_subscription" "subscription-retention" {
  for_each = {
    harmful  = { before = null, after = "600s" }
    harmless = { before = "600s", after = null }
  }

  name                       = "subscription-retenti-${each.key}"
  topic                      = "projects/shop/topics/orders"
  message_retention_duration = each.value[local.side]
}

resource "google_pubsub_topic" "message-replay" {
  for_each = {
    harmful  = { before = "604800s", after = "3600s" }
    harmless = { before = "3600s", after = "604800s" }
  }

  name                       = "message-replay-${each.key}"
  message_retention_duration = each.value[local.side]
}

resource "google_pubsub_subscription" "acknowledged-messages" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name                  = "acknowledged-message-${each.key}"
  topic                 = "projects/shop/topics/orders"
  retain_acked_messages = each.value[local.side]
}

resource "google_pubsub_subscription" "subscription-expiry" {
  for_each = {
    harmful  = { before = "", after = "864000s" }
    harmless = { before = "864000s", after = "" }
  }

  name  = "subscription-expiry-${each.key}"
  topic = "projects/shop/topics/orders"
  expiration_policy { ttl = each.value[local.side] }
}

resource "google_pubsub_subscription" "dead-letters-off" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name  = "dead-letters-off-${each.key}"
  topic = "projects/shop/topics/orders"
  dynamic "dead_letter_policy" {
    for_each = each.value[local.side] ? [1] : []
    content {
      dead_letter_topic = "projects/shop/topics/failed"
    }
  }
}

resource "google_managed_kafka_topic" "kafka-partitions-fall" {
  for_each = {
    harmful  = { before = 12, after = 6 }
    harmless = { before = 6, after = 12 }
  }

  topic_id           = "kafka-partitions-fal-${each.key}"
  cluster            = "main"
  location           = "us-central1"
  replication_factor = 3
  partition_count    = each.value[local.side]
}

resource "google_artifact_registry_repository" "artifact-cleanup" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  repository_id          = "artifact-cleanup-${each.key}"
  format                 = "DOCKER"
  location               = "us-central1"
  cleanup_policy_dry_run = each.value[local.side]
  cleanup_policies {
    id     = "old"
    action = "DELETE"
    condition { older_than = "2592000s" }
  }
}

resource "google_artifact_registry_repository" "artifact-tags-mutable" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  repository_id = "artifact-tags-mutabl-${each.key}"
  format        = "DOCKER"
  location      = "us-central1"
  docker_config { immutable_tags = each.value[local.side] }
}

resource "google_filestore_instance" "filestore-shrinks" {
  for_each = {
    harmful  = { before = 2048, after = 1024 }
    harmless = { before = 1024, after = 2048 }
  }

  name     = "filestore-shrinks-${each.key}"
  location = "us-central1-a"
  tier     = "BASIC_HDD"
  file_shares {
    name        = "share"
    capacity_gb = each.value[local.side]
  }
  networks {
    network = "main"
    modes   = ["MODE_IPV4"]
  }
}

resource "google_compute_disk" "disk-grows" {
  for_each = {
    harmful  = { before = 100, after = 200 }
    harmless = { before = 100, after = 100 }
  }

  name   = "disk-grows-${each.key}"
  size   = each.value[local.side]
  labels = var.after ? { team = "b" } : { team = "a" }
}

resource "google_compute_disk" "disk-last-snapshot" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name                           = "disk-last-snapshot-${each.key}"
  create_snapshot_before_destroy = each.value[local.side]
}

resource "google_managed_kafka_topic" "kafka-retention" {
  for_each = { risky = ["604800000", "3600000"], harmless = ["3600000", "604800000"] }

  topic_id           = "kafka-retention-${each.key}"
  cluster            = "shop"
  location           = "us-central1"
  replication_factor = 3
  configs            = { "retention.ms" = each.value[var.after ? 1 : 0] }
}

resource "google_managed_kafka_topic" "kafka-compaction" {
  for_each = { risky = ["compact", "delete"], harmless = ["delete", "compact"] }

  topic_id           = "kafka-compaction-${each.key}"
  cluster            = "shop"
  location           = "us-central1"
  replication_factor = 3
  configs            = { "cleanup.policy" = each.value[var.after ? 1 : 0] }
}
