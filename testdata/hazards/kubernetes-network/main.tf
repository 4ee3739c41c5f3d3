variable "after" { type = bool }

locals {
  side = var.after ? "after" : "before"
}

resource "kubernetes_service_v1" "selector-changed" {
  for_each = {
    harmful  = { before = { app = "web", tier = "front" }, after = { app = "shop", tier = "front" } }
    harmless = { before = { app = "web", tier = "front" }, after = { app = "web" } }
  }

  metadata {
    name = "selector-changed-${each.key}"
  }
  spec {
    selector = each.value[local.side]
    port { port = 5432 }
  }
}

resource "kubernetes_service_v1" "service-port-closed" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  metadata {
    name = "service-port-closed-${each.key}"
  }
  spec {
    selector = { app = "web" }
    port {
      port = 5432
      name = "db"
    }
    dynamic "port" {
      for_each = each.value[local.side] ? [1] : []
      content {
        name = "admin"
        port = 8080
      }
    }
  }
}

resource "kubernetes_service_v1" "service-public" {
  for_each = toset(["harmful", "harmless"])

  metadata {
    name        = "service-public-${each.key}"
    annotations = each.key == "harmful" ? {} : { "networking.gke.io/load-balancer-type" = "Internal" }
  }
  spec {
    selector = { app = "web" }
    type     = var.after ? "LoadBalancer" : "ClusterIP"
    port { port = 5432 }
  }
}

resource "kubernetes_service_v1" "service-public__ranges" {
  for_each = {
    harmful  = { before = ["203.0.113.0/24"], after = [] }
    harmless = { before = [], after = ["203.0.113.0/24"] }
  }

  metadata {
    name = "service-public-range-${each.key}"
  }
  spec {
    selector                    = { app = "web" }
    type                        = "LoadBalancer"
    load_balancer_source_ranges = each.value[local.side]
    port { port = 5432 }
  }
}

resource "kubernetes_service_v1" "service-public-database" {
  for_each = toset(var.after ? ["harmful", "harmless"] : [])

  metadata {
    name = "service-public-datab-${each.key}"
  }
  spec {
    selector = { app = "web" }
    type     = "LoadBalancer"
    port { port = each.key == "harmful" ? 5432 : 443 }
  }
}

resource "kubernetes_service_v1" "load-balancer-gone" {
  for_each = {
    harmful  = { before = "LoadBalancer", after = "ClusterIP" }
    harmless = { before = "LoadBalancer", after = "LoadBalancer" }
  }

  metadata {
    name   = "load-balancer-gone-${each.key}"
    labels = var.after ? { team = "b" } : { team = "a" }
  }
  spec {
    selector = { app = "web" }
    type     = each.value[local.side]
    port { port = 5432 }
  }
}

resource "kubernetes_service_v1" "service-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmful", "harmless"])

  metadata {
    name   = "service-deleted-${each.key}"
    labels = var.after ? { team = "b" } : { team = "a" }
  }
  spec {
    selector = { app = "web" }
    port { port = 5432 }
  }
}

resource "kubernetes_ingress_v1" "ingress-host-gone" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  metadata {
    name = "ingress-host-gone-${each.key}"
  }
  spec {
    rule { host = "shop.example.com" }
    dynamic "rule" {
      for_each = each.value[local.side] ? [1] : []
      content {
        host = "api.example.com"
      }
    }
  }
}

resource "kubernetes_ingress_v1" "ingress-tls-off" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  metadata {
    name = "ingress-tls-off-${each.key}"
  }
  spec {
    rule { host = "shop.example.com" }
    dynamic "tls" {
      for_each = each.value[local.side] ? [1] : []
      content {
        secret_name = "shop"
      }
    }
  }
}

resource "kubernetes_ingress_v1" "ingress-open" {
  for_each = {
    harmful  = { before = { "nginx.ingress.kubernetes.io/whitelist-source-range" = "10.0.0.0/8" }, after = {} }
    harmless = { before = {}, after = { "nginx.ingress.kubernetes.io/whitelist-source-range" = "10.0.0.0/8" } }
  }

  metadata {
    name        = "ingress-open-${each.key}"
    annotations = each.value[local.side]
  }
  spec {
    rule { host = "shop.example.com" }
  }
}

resource "kubernetes_network_policy_v1" "default-deny" {
  for_each = toset(var.after ? ["harmful", "harmless"] : [])

  metadata {
    name      = "default-deny-${each.key}"
    namespace = each.key == "harmful" ? "shop" : "fresh"
  }
  spec {
    policy_types = ["Ingress"]
    pod_selector {}
  }
}

resource "kubernetes_namespace_v1" "beside_fresh" {
  count = var.after ? 1 : 0
  metadata { name = "fresh" }
}

resource "kubernetes_network_policy_v1" "default-deny__allowed" {
  for_each = toset(var.after ? ["harmful", "harmless"] : [])

  metadata {
    name      = "default-deny-allowed-${each.key}"
    namespace = each.key == "harmful" ? "orders" : "billing"
  }
  spec {
    policy_types = ["Ingress"]
    pod_selector {}
  }
}

resource "kubernetes_network_policy_v1" "beside_allow" {
  metadata {
    name      = "allow"
    namespace = "billing"
  }
  spec {
    policy_types = ["Ingress"]
    pod_selector {}
    ingress {
      ports { port = "443" }
    }
  }
}

resource "kubernetes_network_policy_v1" "first-policy" {
  for_each = toset(var.after ? ["harmful", "harmless"] : [])

  metadata {
    name      = "first-policy-${each.key}"
    namespace = each.key == "harmful" ? "search" : "fresh"
  }
  spec {
    policy_types = ["Ingress"]
    pod_selector {}
    ingress {
      ports { port = "443" }
    }
  }
}

resource "kubernetes_network_policy_v1" "policy-rules-gone" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  metadata {
    name      = "policy-rules-gone-${each.key}"
    namespace = "mail"
  }
  spec {
    policy_types = ["Ingress"]
    pod_selector {}
    dynamic "ingress" {
      for_each = each.value[local.side] ? [1] : []
      content {
        ports { port = "443" }
        from {
          ip_block { cidr = "10.0.0.0/8" }
        }
      }
    }
  }
}

resource "kubernetes_network_policy_v1" "policy-opened" {
  for_each = {
    harmful  = { before = "10.0.0.0/8", after = "0.0.0.0/0" }
    harmless = { before = "0.0.0.0/0", after = "10.0.0.0/8" }
  }

  metadata {
    name      = "policy-opened-${each.key}"
    namespace = "mail"
  }
  spec {
    policy_types = ["Ingress"]
    pod_selector {}
    ingress {
      ports { port = "5432" }
      from {
        ip_block { cidr = each.value[local.side] }
      }
    }
  }
}

resource "kubernetes_network_policy_v1" "policy-opened__all" {
  for_each = toset(["harmful", "harmless"])

  metadata {
    name      = "policy-opened-all-${each.key}"
    namespace = "mail"
  }
  spec {
    policy_types = ["Ingress"]
    pod_selector {}
    dynamic "ingress" {
      for_each = var.after ? [1] : []
      content {
        dynamic "from" {
          for_each = each.key == "harmless" ? [1] : []
          content {
            ip_block { cidr = "10.0.0.0/8" }
          }
        }
      }
    }
  }
}

resource "kubernetes_network_policy_v1" "last-policy-deleted" {
  for_each = toset(var.after ? [] : ["harmful", "harmless"])

  metadata {
    name      = "last-policy-deleted-${each.key}"
    namespace = each.key == "harmful" ? "reports" : "billing"
  }
  spec {
    policy_types = ["Ingress"]
    pod_selector {}
  }
}
