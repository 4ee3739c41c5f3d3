variable "after" { type = bool }

resource "kubernetes_config_map_v1_data" "forced" {
  count = var.after ? 1 : 0
  metadata {
    name      = "aws-auth"
    namespace = "kube-system"
  }
  data  = { mode = "on" }
  force = true
}

resource "kubernetes_config_map_v1_data" "harmless_polite" {
  count = var.after ? 1 : 0
  metadata {
    name      = "coredns"
    namespace = "kube-system"
  }
  data  = { mode = "on" }
  force = false
}

resource "kubernetes_labels" "now_forced" {
  api_version = "v1"
  kind        = "Namespace"
  metadata {
    name = "shop"
  }
  labels = { team = "shop" }
  force  = var.after
}

resource "kubernetes_labels" "harmless_routine" {
  api_version = "v1"
  kind        = "Namespace"
  metadata {
    name = "jobs"
  }
  labels = { team = var.after ? "b" : "a" }
  force  = true
}

resource "helm_release" "adopts" {
  count          = var.after ? 1 : 0
  name           = "ingress"
  chart          = "./charts/empty"
  take_ownership = true
}

resource "helm_release" "harmless_install" {
  count = var.after ? 1 : 0
  name  = "web"
  chart = "./charts/empty"
}

resource "helm_release" "with_volumes" {
  count  = var.after ? 0 : 1
  name   = "grafana"
  chart  = "./charts/empty"
  values = [yamlencode({ persistence = { enabled = true } })]
}

resource "helm_release" "with_definitions" {
  count = var.after ? 0 : 1
  name  = "certs"
  chart = "./charts/empty"
  set   = [{ name = "installCRDs", value = "true" }]
}

resource "helm_release" "harmless_stateless" {
  count  = var.after ? 0 : 1
  name   = "proxy"
  chart  = "./charts/empty"
  values = [yamlencode({ persistence = { enabled = false } })]
}
