variable "after" { type = bool }

locals {
  side = var.after ? "after" : "before"
}

resource "google_compute_resource_policy" "snapshot-retention" {
  for_each = {
    harmful  = { before = 90, after = 7 }
    harmless = { before = 7, after = 90 }
  }

  name = "snapshot-retention-${each.key}"
  snapshot_schedule_policy {
    schedule {
      daily_schedule {
        days_in_cycle = 1
        start_time    = "04:00"
      }
    }
    retention_policy { max_retention_days = each.value[local.side] }
  }
}

resource "google_firestore_backup_schedule" "backup-retention" {
  for_each = {
    harmful  = { before = "8467200s", after = "259200s" }
    harmless = { before = "259200s", after = "8467200s" }
  }

  database  = "backup-retention-${each.key}"
  retention = each.value[local.side]
  daily_recurrence {}
}

resource "google_gke_backup_backup_plan" "backups-paused" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  name     = "backups-paused-${each.key}"
  cluster  = "projects/shop/locations/us-central1/clusters/main"
  location = "us-central1"
  backup_schedule {
    cron_schedule = "0 4 * * *"
    paused        = each.value[local.side]
  }
}

resource "google_firestore_backup_schedule" "backup-schedule-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmful", "harmless"])

  database  = "backup-schedule-dele-${each.key}"
  retention = var.after ? "1209600s" : "604800s"
  daily_recurrence {}
}

resource "google_compute_disk_resource_policy_attachment" "snapshots-detached" {
  for_each = toset(var.after ? [] : ["harmful", "harmless"])

  name = "daily"
  disk = each.key == "harmful" ? "orders" : "scratch"
}

resource "google_compute_disk_resource_policy_attachment" "beside_weekly" {
  name = "weekly"
  disk = "scratch"
}
