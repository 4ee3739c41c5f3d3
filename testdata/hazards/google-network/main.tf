variable "after" { type = bool }

locals {
  side = var.after ? "after" : "before"
}

resource "google_compute_route" "default-route-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmful", "harmless"])

  name             = "default-route-delete-${each.key}"
  network          = "main"
  next_hop_gateway = "default-internet-gateway"
  dest_range       = each.key == "harmful" ? "0.0.0.0/0" : "10.1.0.0/16"
  deletion_policy  = var.after ? "PREVENT" : "DELETE"
}

resource "google_compute_router_nat" "nat-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmful", "harmless"])

  name                               = "nat-deleted-${each.key}"
  router                             = "nat-deleted-${each.key}"
  nat_ip_allocate_option             = "AUTO_ONLY"
  source_subnetwork_ip_ranges_to_nat = "ALL_SUBNETWORKS_ALL_IP_RANGES"
  min_ports_per_vm                   = var.after ? 128 : 64
}

resource "google_compute_router_nat" "nat-narrowed" {
  for_each = {
    harmful  = { before = "ALL_SUBNETWORKS_ALL_IP_RANGES", after = "ALL_SUBNETWORKS_ALL_PRIMARY_IP_RANGES" }
    harmless = { before = "ALL_SUBNETWORKS_ALL_PRIMARY_IP_RANGES", after = "ALL_SUBNETWORKS_ALL_IP_RANGES" }
  }

  name                               = "nat-narrowed-${each.key}"
  router                             = "nat-narrowed-${each.key}"
  nat_ip_allocate_option             = "AUTO_ONLY"
  source_subnetwork_ip_ranges_to_nat = each.value[local.side]
}

resource "google_compute_global_forwarding_rule" "entry-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmful", "harmless"])

  name   = "entry-deleted-${each.key}"
  target = "projects/shop/global/targetHttpProxies/web"
  labels = var.after ? { team = "b" } : { team = "a" }
}

resource "google_compute_network_peering" "link-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmful", "harmless"])

  name                 = "link-deleted-${each.key}"
  network              = "projects/shop/global/networks/main"
  peer_network         = "projects/shop/global/networks/${each.key}"
  export_custom_routes = var.after ? true : false
}

resource "google_compute_global_address" "address-released" {
  for_each = toset(var.after ? ["harmless"] : ["harmful", "harmless"])

  name   = "address-released-${each.key}"
  labels = var.after ? { team = "b" } : { team = "a" }
}

resource "google_compute_router_peer" "bgp-session-off" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name      = "bgp-session-off-${each.key}"
  router    = "main"
  interface = "tunnel"
  peer_asn  = 65001
  enable    = each.value[local.side]
}

resource "google_compute_subnetwork" "private-access-off" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name                     = "private-access-off-${each.key}"
  network                  = "main"
  ip_cidr_range            = "10.0.0.0/24"
  private_ip_google_access = each.value[local.side]
}

resource "google_compute_subnetwork" "subnet-grows" {
  for_each = {
    harmful  = { before = "10.0.0.0/24", after = "10.0.0.0/20" }
    harmless = { before = "10.0.0.0/24", after = "10.0.0.0/24" }
  }

  name                     = "subnet-grows-${each.key}"
  network                  = "main"
  ip_cidr_range            = each.value[local.side]
  private_ip_google_access = var.after ? true : false
}

resource "google_compute_firewall" "allow-rule-disabled" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  name          = "allow-rule-disabled-${each.key}"
  network       = "main"
  source_ranges = ["10.0.0.0/8"]
  disabled      = each.value[local.side]
  allow {
    protocol = "tcp"
    ports    = ["8080"]
  }
}

resource "google_compute_backend_service" "backends-gone" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name = "backends-gone-${each.key}"
  dynamic "backend" {
    for_each = each.value[local.side] ? [1] : []
    content {
      group = "projects/shop/zones/us-central1-a/instanceGroups/web"
    }
  }
}

resource "google_compute_backend_service" "armor-detached" {
  for_each = {
    harmful  = { before = "projects/shop/global/securityPolicies/edge", after = null }
    harmless = { before = null, after = "projects/shop/global/securityPolicies/edge" }
  }

  name            = "armor-detached-${each.key}"
  security_policy = each.value[local.side]
}

resource "google_compute_security_policy_rule" "armor-preview" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  security_policy = "armor-preview-${each.key}"
  priority        = 100
  action          = "deny(403)"
  preview         = each.value[local.side]
  match {
    expr { expression = "origin.region_code == 'AQ'" }
  }
}

resource "google_compute_security_policy" "armor-allows-all" {
  for_each = {
    harmful  = { before = "deny(403)", after = "allow" }
    harmless = { before = "deny(404)", after = "deny(403)" }
  }

  name = "armor-allows-all-${each.key}"
  rule {
    priority = 2147483647
    action   = each.value[local.side]
    match {
      versioned_expr = "SRC_IPS_V1"
      config { src_ip_ranges = ["*"] }
    }
  }
}

resource "google_compute_ssl_policy" "weaker-tls" {
  for_each = {
    harmful  = { before = "TLS_1_2", after = "TLS_1_0" }
    harmless = { before = "TLS_1_0", after = "TLS_1_2" }
  }

  name            = "weaker-tls-${each.key}"
  min_tls_version = each.value[local.side]
}

resource "google_compute_subnetwork" "network-logs-off" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name          = "network-logs-off-${each.key}"
  network       = "main"
  ip_cidr_range = "10.0.0.0/24"
  dynamic "log_config" {
    for_each = each.value[local.side] ? [1] : []
    content {
      flow_sampling = 0.5
    }
  }
}

resource "google_compute_backend_service" "request-logs-off" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name = "request-logs-off-${each.key}"
  log_config { enable = each.value[local.side] }
}

resource "google_dns_managed_zone" "dnssec-off" {
  for_each = {
    harmful  = { before = "on", after = "off" }
    harmless = { before = "off", after = "on" }
  }

  name     = "dnssec-off-${each.key}"
  dns_name = "example.com."
  dnssec_config { state = each.value[local.side] }
}

resource "google_dns_managed_zone" "zone-loses-network" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name       = "zone-loses-network-${each.key}"
  dns_name   = "example.com."
  visibility = "private"
  private_visibility_config {
    networks { network_url = "projects/shop/global/networks/main" }
    dynamic "networks" {
      for_each = each.value[local.side] ? [1] : []
      content {
        network_url = "projects/shop/global/networks/data"
      }
    }
  }
}

resource "google_compute_security_policy" "armor-denies-all" {
  for_each = { risky = [], harmless = ["203.0.113.0/24"] }

  name = "armor-denies-all-${each.key}"
  rule {
    action   = var.after ? "deny(403)" : "allow"
    priority = 2147483647
    match {
      versioned_expr = "SRC_IPS_V1"
      config { src_ip_ranges = ["*"] }
    }
  }
  dynamic "rule" {
    for_each = var.after ? each.value : []
    content {
      action   = "allow"
      priority = 10
      match {
        versioned_expr = "SRC_IPS_V1"
        config { src_ip_ranges = [rule.value] }
      }
    }
  }
}
