variable "after" { type = bool }

locals {
  side = var.after ? 1 : 0
}

resource "google_project_iam_member" "role" {
  for_each = {
    owner              = ["roles/viewer", "roles/owner"]
    iam                = ["roles/viewer", "roles/resourcemanager.projectIamAdmin"]
    harmless_narrowing = ["roles/owner", "roles/editor"]
    harmless_logs      = ["roles/viewer", "roles/logging.logWriter"]
  }
  project = "shop"
  role    = each.value[local.side]
  member  = "user:${each.key}@example.com"
}

resource "google_pubsub_topic_iam_binding" "members" {
  for_each = { public = "allAuthenticatedUsers", domain = "domain:example.com", harmless = "group:ops@example.com" }
  topic    = each.key
  role     = "roles/pubsub.publisher"
  members  = compact(["user:ana@example.com", var.after ? each.value : ""])
}

resource "google_storage_bucket_iam_member" "unconditional" {
  bucket = "invoices"
  role   = "roles/storage.objectViewer"
  member = "group:audit@example.com"
  dynamic "condition" {
    for_each = var.after ? [] : [1]
    content {
      title      = "until the audit ends"
      expression = "request.time < timestamp(\"2030-01-01T00:00:00Z\")"
    }
  }
}

resource "google_storage_bucket_iam_binding" "beside_moved" {
  count   = 1 - local.side
  bucket  = "site"
  role    = "roles/storage.objectViewer"
  members = ["allUsers"]
}

resource "google_storage_bucket_iam_member" "beside_moved" {
  count  = local.side
  bucket = "site"
  role   = "roles/storage.objectViewer"
  member = "allUsers"
}

resource "google_service_account" "beside" {
  count      = local.side
  account_id = "caller"
}

data "google_iam_policy" "late" {
  binding {
    role    = "roles/run.invoker"
    members = var.after ? ["allUsers", "deleted:serviceAccount:${google_service_account.beside[0].unique_id}"] : ["group:ops@example.com"]
  }
}

resource "google_cloud_run_v2_service_iam_policy" "late" {
  name        = "api"
  policy_data = data.google_iam_policy.late.policy_data
}

resource "google_bigquery_dataset_access" "new" {
  for_each      = var.after ? { public = "allAuthenticatedUsers", harmless = "projectReaders" } : {}
  dataset_id    = each.key
  role          = "READER"
  special_group = each.value
}

resource "google_storage_bucket_acl" "public" {
  bucket      = "exports"
  role_entity = compact(["OWNER:project-owners-1", var.after ? "READER:allUsers" : ""])
}

resource "google_compute_firewall" "enabled" {
  name          = "ssh"
  network       = "a"
  disabled      = !var.after
  source_ranges = ["0.0.0.0/0"]
  allow {
    protocol = "tcp"
    ports    = ["22"]
  }
}

resource "google_compute_firewall" "new" {
  for_each      = var.after ? { range = ["0.0.0.0/0", "8000-8100"], harmless_web = ["0.0.0.0/0", "443"], harmless_iap = ["35.235.240.0/20", "22"] } : {}
  name          = replace(each.key, "_", "-")
  network       = "b"
  source_ranges = [each.value[0]]
  allow {
    protocol = "tcp"
    ports    = [each.value[1]]
  }
}

resource "google_compute_firewall" "harmless_deny" {
  count         = local.side
  name          = "deny"
  network       = "c"
  source_ranges = ["0.0.0.0/0"]
  deny { protocol = "all" }
}

resource "google_compute_network_firewall_policy_rule" "allowed" {
  firewall_policy = "edge"
  priority        = 100
  direction       = "INGRESS"
  action          = var.after ? "allow" : "deny"
  match {
    src_ip_ranges = ["::/0"]
    layer4_configs { ip_protocol = "tcp" }
  }
}
