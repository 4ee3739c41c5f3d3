variable "after" { type = bool }

locals {
  side = var.after ? "after" : "before"
}

resource "google_compute_instance" "machine-restart" {
  for_each = toset(["harmful", "harmless"])

  name                      = "machine-restart-${each.key}"
  machine_type              = var.after ? "e2-standard-4" : "e2-medium"
  allow_stopping_for_update = true
  desired_status            = each.key == "harmful" ? "RUNNING" : "TERMINATED"
  boot_disk {
    initialize_params { image = "debian-cloud/debian-12" }
  }
  network_interface { network = "main" }
}

resource "google_compute_instance" "machine-cannot-stop" {
  for_each = toset(["harmful", "harmless"])

  name           = "machine-cannot-stop-${each.key}"
  machine_type   = var.after ? "e2-standard-4" : "e2-medium"
  desired_status = each.key == "harmful" ? null : "TERMINATED"
  boot_disk {
    initialize_params { image = "debian-cloud/debian-12" }
  }
  network_interface { network = "main" }
}

resource "google_compute_instance" "machine-stopped" {
  for_each = {
    harmful  = { before = "RUNNING", after = "TERMINATED" }
    harmless = { before = "TERMINATED", after = "RUNNING" }
  }

  name           = "machine-stopped-${each.key}"
  machine_type   = "e2-medium"
  desired_status = each.value[local.side]
  boot_disk {
    initialize_params { image = "debian-cloud/debian-12" }
  }
  network_interface { network = "main" }
}

resource "google_compute_instance" "machine-public-address" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  name         = "machine-public-addre-${each.key}"
  machine_type = "e2-medium"
  boot_disk {
    initialize_params { image = "debian-cloud/debian-12" }
  }
  network_interface {
    network = "main"
    dynamic "access_config" {
      for_each = each.value[local.side] ? [1] : []
      content {}
    }
  }
}

resource "google_compute_instance" "machine-disk-detached" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name         = "machine-disk-detache-${each.key}"
  machine_type = "e2-medium"
  boot_disk {
    initialize_params { image = "debian-cloud/debian-12" }
  }
  network_interface { network = "main" }
  dynamic "attached_disk" {
    for_each = each.value[local.side] ? [1] : []
    content {
      source = "projects/shop/zones/us-central1-a/disks/data"
    }
  }
}

resource "google_compute_instance" "machine-no-recovery" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name         = "machine-no-recovery-${each.key}"
  machine_type = "e2-medium"
  boot_disk {
    initialize_params { image = "debian-cloud/debian-12" }
  }
  network_interface { network = "main" }
  scheduling { automatic_restart = each.value[local.side] }
}

resource "google_compute_instance" "boot-disk-not-kept" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  name         = "boot-disk-not-kept-${each.key}"
  machine_type = "e2-medium"
  boot_disk {
    auto_delete = each.value[local.side]
    initialize_params { image = "debian-cloud/debian-12" }
  }
  network_interface { network = "main" }
}

resource "google_compute_instance" "machine-login-widened" {
  for_each = {
    harmful  = { before = { enable-oslogin = "TRUE" }, after = { enable-oslogin = "FALSE" } }
    harmless = { before = { enable-oslogin = "FALSE" }, after = { enable-oslogin = "TRUE" } }
  }

  name         = "machine-login-widene-${each.key}"
  machine_type = "e2-medium"
  metadata     = each.value[local.side]
  boot_disk {
    initialize_params { image = "debian-cloud/debian-12" }
  }
  network_interface { network = "main" }
}

resource "google_compute_instance_group_manager" "group-emptied" {
  for_each = {
    harmful  = { before = 3, after = 0 }
    harmless = { before = 3, after = 2 }
  }

  name               = "group-emptied-${each.key}"
  base_instance_name = "web"
  target_size        = each.value[local.side]
  version { instance_template = "projects/shop/global/instanceTemplates/web-1" }
}

resource "google_container_node_pool" "group-emptied__nodes" {
  for_each = {
    harmful  = { before = 3, after = 0 }
    harmless = { before = 3, after = 5 }
  }

  name       = "group-emptied-nodes-${each.key}"
  cluster    = "main"
  node_count = each.value[local.side]
}

resource "google_compute_autoscaler" "capacity-cut" {
  for_each = {
    harmful  = { before = 20, after = 2 }
    harmless = { before = 20, after = 15 }
  }

  name   = "capacity-cut-${each.key}"
  target = "web"
  autoscaling_policy {
    min_replicas = 1
    max_replicas = each.value[local.side]
  }
}

resource "google_compute_instance_group_manager" "group-restart" {
  for_each = toset(["harmful", "harmless"])

  name               = "group-restart-${each.key}"
  base_instance_name = "web"
  version { instance_template = var.after ? "projects/shop/global/instanceTemplates/web-2" : "projects/shop/global/instanceTemplates/web-1" }
  update_policy {
    type                  = "PROACTIVE"
    minimal_action        = "REPLACE"
    max_surge_fixed       = each.key == "harmful" ? 0 : 3
    max_unavailable_fixed = each.key == "harmful" ? 3 : 0
  }
}

resource "google_compute_instance_group_manager" "group-disks-go" {
  for_each = {
    harmful  = { before = "NEVER", after = "ON_PERMANENT_INSTANCE_DELETION" }
    harmless = { before = "ON_PERMANENT_INSTANCE_DELETION", after = "NEVER" }
  }

  name               = "group-disks-go-${each.key}"
  base_instance_name = "web"
  version { instance_template = "projects/shop/global/instanceTemplates/web-1" }
  stateful_disk {
    device_name = "data"
    delete_rule = each.value[local.side]
  }
}

resource "google_container_cluster" "cluster-upgrade" {
  for_each = {
    harmful  = { before = "1.30", after = "1.32" }
    harmless = { before = "1.30", after = "1.31" }
  }

  name               = "cluster-upgrade-${each.key}"
  location           = "us-central1-a"
  initial_node_count = 1
  min_master_version = each.value[local.side]
}

resource "google_container_cluster" "cluster-version-skipped" {
  for_each = {
    harmful  = { before = "1.29", after = "1.33" }
    harmless = { before = "1.29", after = "1.31" }
  }

  name               = "cluster-version-skip-${each.key}"
  location           = "us-central1-a"
  initial_node_count = 1
  min_master_version = each.value[local.side]
}

resource "google_container_cluster" "cluster-patch" {
  for_each = toset(["harmful", "harmless"])

  name               = "cluster-patch-${each.key}"
  location           = each.key == "harmful" ? "us-central1-a" : "us-central1"
  initial_node_count = 1
  min_master_version = var.after ? "1.31.7" : "1.31.5"
}

resource "google_container_node_pool" "nodes-recreated" {
  for_each = {
    harmful  = { before = "e2-medium", after = "e2-standard-4" }
    harmless = { before = "e2-medium", after = "e2-medium" }
  }

  name       = "nodes-recreated-${each.key}"
  cluster    = "main"
  node_count = var.after ? 3 : 2
  node_config { machine_type = each.value[local.side] }
}

resource "google_container_node_pool" "nodes-unattended" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name    = "nodes-unattended-${each.key}"
  cluster = "main"
  management { auto_repair = each.value[local.side] }
}

resource "google_container_node_pool" "nodes-tainted" {
  for_each = toset(["harmful", "harmless"])

  name    = "nodes-tainted-${each.key}"
  cluster = "main"
  node_config {
    machine_type = "e2-medium"
    dynamic "taint" {
      for_each = var.after ? [1] : []
      content {
        key    = "dedicated"
        value  = "batch"
        effect = each.key == "harmful" ? "NO_EXECUTE" : "NO_SCHEDULE"
      }
    }
  }
}

resource "google_container_cluster" "cluster-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmful", "harmless"])

  name                = "cluster-deleted-${each.key}"
  location            = "us-central1-a"
  initial_node_count  = 1
  deletion_protection = false
  resource_labels     = var.after ? { team = "b" } : { team = "a" }
}

resource "google_container_cluster" "cluster-abac" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  name               = "cluster-abac-${each.key}"
  location           = "us-central1-a"
  initial_node_count = 1
  enable_legacy_abac = each.value[local.side]
}

resource "google_container_cluster" "cluster-api-open" {
  for_each = {
    harmful  = { before = "203.0.113.0/24", after = "0.0.0.0/0" }
    harmless = { before = "203.0.113.0/24", after = "203.0.112.0/23" }
  }

  name               = "cluster-api-open-${each.key}"
  location           = "us-central1-a"
  initial_node_count = 1
  master_authorized_networks_config {
    cidr_blocks { cidr_block = each.value[local.side] }
  }
}

resource "google_container_cluster" "cluster-api-closed" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name               = "cluster-api-closed-${each.key}"
  location           = "us-central1-a"
  initial_node_count = 1
  master_authorized_networks_config {
    gcp_public_cidrs_access_enabled = false
    dynamic "cidr_blocks" {
      for_each = each.value[local.side] ? [1] : []
      content {
        cidr_block = "203.0.113.0/24"
      }
    }
  }
}

resource "google_container_cluster" "cluster-api-narrowed" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name               = "cluster-api-narrowed-${each.key}"
  location           = "us-central1-a"
  initial_node_count = 1
  master_authorized_networks_config {
    cidr_blocks { cidr_block = "203.0.113.0/24" }
    dynamic "cidr_blocks" {
      for_each = each.value[local.side] ? [1] : []
      content {
        cidr_block = "198.51.100.0/24"
      }
    }
  }
}

resource "google_container_node_pool" "nodes-public" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name    = "nodes-public-${each.key}"
  cluster = "main"
  network_config { enable_private_nodes = each.value[local.side] }
}

resource "google_container_cluster" "cluster-defence-off" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name               = "cluster-defence-off-${each.key}"
  location           = "us-central1-a"
  initial_node_count = 1
  network_policy { enabled = each.value[local.side] }
}

resource "google_container_cluster" "cluster-logs-off" {
  for_each = {
    harmful  = { before = "logging.googleapis.com/kubernetes", after = "none" }
    harmless = { before = "none", after = "logging.googleapis.com/kubernetes" }
  }

  name               = "cluster-logs-off-${each.key}"
  location           = "us-central1-a"
  initial_node_count = 1
  logging_service    = each.value[local.side]
}

resource "google_container_cluster" "cluster-addon-off" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name               = "cluster-addon-off-${each.key}"
  location           = "us-central1-a"
  initial_node_count = 1
  addons_config {
    gce_persistent_disk_csi_driver_config { enabled = each.value[local.side] }
  }
}

resource "google_cloud_run_v2_service" "service-no-login" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  name                 = "service-no-login-${each.key}"
  location             = "us-central1"
  invoker_iam_disabled = each.value[local.side]
  template {
    containers { image = "shop/app:1" }
  }
}

resource "google_cloud_run_v2_service" "service-ingress" {
  for_each = {
    harmful  = { before = "INGRESS_TRAFFIC_INTERNAL_ONLY", after = "INGRESS_TRAFFIC_ALL" }
    harmless = { before = "INGRESS_TRAFFIC_ALL", after = "INGRESS_TRAFFIC_INTERNAL_ONLY" }
  }

  name     = "service-ingress-${each.key}"
  location = "us-central1"
  ingress  = each.value[local.side]
  template {
    containers { image = "shop/app:1" }
  }
}

resource "google_cloud_run_v2_service" "service-disabled" {
  for_each = {
    harmful  = { before = 3, after = 0 }
    harmless = { before = 3, after = 2 }
  }

  name     = "service-disabled-${each.key}"
  location = "us-central1"
  template {
    containers { image = "shop/app:1" }
  }
  scaling {
    scaling_mode          = "MANUAL"
    manual_instance_count = each.value[local.side]
  }
}

resource "google_cloud_scheduler_job" "work-paused" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  name     = "work-paused-${each.key}"
  schedule = "0 4 * * *"
  paused   = each.value[local.side]
  http_target { uri = "https://example.com/" }
}

resource "google_composer_environment" "airflow-history" {
  for_each = {
    harmful  = { before = 365, after = 30 }
    harmless = { before = 30, after = 365 }
  }

  name = "airflow-history-${each.key}"
  config {
    software_config { image_version = "composer-3-airflow-2" }
    data_retention_config {
      airflow_metadata_retention_config {
        retention_mode = "RETENTION_MODE_ENABLED"
        retention_days = each.value[local.side]
      }
    }
  }
}
