variable "after" { type = bool }

resource "google_project_iam_member" "beside_ops" {
  project = "shop"
  role    = "roles/logging.viewer"
  member  = "group:ops@example.com"
}

resource "google_project_iam_member" "twin" {
  count   = var.after ? 0 : 1
  project = "shop"
  role    = "roles/logging.viewer"
  member  = "group:ops@example.com"
}

resource "google_project_iam_member" "harmless_other_project" {
  count   = var.after ? 0 : 1
  project = "staging"
  role    = "roles/logging.viewer"
  member  = "group:ops@example.com"
}

resource "google_project_iam_member" "harmless_conditional" {
  count   = var.after ? 0 : 1
  project = "shop"
  role    = "roles/logging.viewer"
  member  = "group:ops@example.com"
  condition {
    title      = "until"
    expression = "request.time < timestamp(\"2030-01-01T00:00:00Z\")"
  }
}

resource "google_project_iam_member" "harmless_adds" {
  count   = var.after ? 1 : 0
  project = "shop"
  role    = "roles/logging.viewer"
  member  = "group:dev@example.com"
}

resource "google_project_iam_member" "beside_support" {
  project = "shop"
  role    = "roles/monitoring.viewer"
  member  = "group:support@example.com"
}

resource "google_project_iam_binding" "evicts" {
  count   = var.after ? 1 : 0
  project = "shop"
  role    = "roles/monitoring.viewer"
  members = ["group:dev@example.com"]
}

resource "google_project_iam_binding" "alone" {
  count   = var.after ? 1 : 0
  project = "shop"
  role    = "roles/cloudtrace.user"
  members = ["group:dev@example.com"]
}

resource "google_project_iam_binding" "beside_binding" {
  project = "shop"
  role    = "roles/browser"
  members = ["group:ops@example.com"]
}

resource "google_project_iam_member" "unlisted" {
  count   = var.after ? 1 : 0
  project = "shop"
  role    = "roles/browser"
  member  = "group:dev@example.com"
}

resource "google_project_iam_member" "harmless_listed" {
  count   = var.after ? 1 : 0
  project = "shop"
  role    = "roles/browser"
  member  = "group:ops@example.com"
}

resource "google_project_iam_binding" "harmless_narrows" {
  project = "shop"
  role    = "roles/pubsub.viewer"
  members = var.after ? ["group:ops@example.com"] : ["group:ops@example.com", "group:dev@example.com"]
}

resource "google_project_iam_binding" "to_members" {
  count   = var.after ? 0 : 1
  project = "shop"
  role    = "roles/run.viewer"
  members = ["group:ops@example.com"]
}

resource "google_project_iam_member" "from_binding" {
  count   = var.after ? 1 : 0
  project = "shop"
  role    = "roles/run.viewer"
  member  = "group:ops@example.com"
}

resource "google_project_iam_custom_role" "beside_new" {
  count       = var.after ? 1 : 0
  role_id     = "lister"
  title       = "Lister"
  permissions = ["storage.buckets.list"]
}

resource "google_project_iam_binding" "harmless_new_role" {
  count   = var.after ? 1 : 0
  project = "shop"
  role    = google_project_iam_custom_role.beside_new[0].id
  members = ["group:dev@example.com"]
}

resource "google_storage_bucket" "beside_new" {
  count    = var.after ? 1 : 0
  name     = "fresh"
  location = "US"
}

resource "google_storage_bucket_iam_binding" "harmless_new_bucket" {
  count   = var.after ? 1 : 0
  bucket  = google_storage_bucket.beside_new[0].name
  role    = "roles/storage.objectViewer"
  members = ["group:dev@example.com"]
}

resource "google_pubsub_topic_iam_policy" "whole" {
  count       = var.after ? 1 : 0
  topic       = "jobs"
  policy_data = jsonencode({ bindings = [{ role = "roles/pubsub.viewer", members = ["group:ops@example.com"] }] })
}

resource "google_pubsub_topic_iam_member" "beside_publisher" {
  topic  = "projects/shop/topics/jobs"
  role   = "roles/pubsub.publisher"
  member = "group:dev@example.com"
}

resource "google_compute_project_metadata" "whole" {
  count    = var.after ? 1 : 0
  project  = "shop"
  metadata = { team = "shop" }
}

resource "google_compute_project_metadata_item" "harmless_item" {
  count   = var.after ? 1 : 0
  project = "staging"
  key     = "team"
  value   = "shop"
}

resource "google_dns_record_set" "may_exist" {
  count        = var.after ? 1 : 0
  managed_zone = "shop"
  name         = "www.example.com."
  type         = "A"
  rrdatas      = ["10.0.0.1"]
}

resource "google_bigquery_dataset_iam_member" "may_have_views" {
  count      = var.after ? 1 : 0
  dataset_id = "sales"
  role       = "roles/bigquery.dataViewer"
  member     = "group:dev@example.com"
}

resource "google_project_service" "beside_kept" {
  project = "shop"
  service = "run.googleapis.com"
}

resource "google_project_service" "disables" {
  count              = var.after ? 0 : 1
  project            = "shop"
  service            = "run.googleapis.com"
  disable_on_destroy = true
}

resource "google_project_service" "harmless_left_on" {
  count   = var.after ? 0 : 1
  project = "shop"
  service = "run.googleapis.com"
}

resource "google_compute_instance" "local_ssd" {
  count        = var.after ? 0 : 1
  name         = "cache"
  machine_type = "n2-standard-2"
  boot_disk {
    initialize_params {
      image = "debian-12"
    }
  }
  network_interface {
    network = "default"
  }
  scratch_disk {
    interface = "NVME"
  }
}

resource "google_compute_instance" "harmless_disk_stays" {
  count        = var.after ? 0 : 1
  name         = "db"
  machine_type = "n2-standard-2"
  boot_disk {
    initialize_params {
      image = "debian-12"
    }
  }
  network_interface {
    network = "default"
  }
  attached_disk {
    source = "data"
  }
}

resource "google_compute_disk" "beside_boot_goes" {
  name = "boots"
}

resource "google_compute_instance" "boot_goes" {
  count        = var.after ? 0 : 1
  name         = "boots"
  machine_type = "n2-standard-2"
  boot_disk {
    source      = google_compute_disk.beside_boot_goes.id
    auto_delete = true
  }
  network_interface {
    network = "default"
  }
}

resource "google_compute_disk" "beside_harmless_boot_stays" {
  name = "boots-too"
}

resource "google_compute_instance" "harmless_boot_stays" {
  count        = var.after ? 0 : 1
  name         = "boots-too"
  machine_type = "n2-standard-2"
  boot_disk {
    source      = google_compute_disk.beside_harmless_boot_stays.id
    auto_delete = false
  }
  network_interface {
    network = "default"
  }
}
