variable "after" { type = bool }

locals {
  side = var.after ? "after" : "before"
}

resource "helm_release" "forced-upgrade" {
  for_each = toset(["harmful", "harmless"])

  name         = "forced-upgrade-${each.key}"
  chart        = "./charts/app"
  force_update = each.key == "harmful" ? true : false
  values       = var.after ? ["image: shop/app:2"] : ["image: shop/app:1"]
}

resource "helm_release" "pods-recreated" {
  for_each = toset(["harmful", "harmless"])

  name          = "pods-recreated-${each.key}"
  chart         = "./charts/app"
  recreate_pods = each.key == "harmful" ? true : false
  values        = var.after ? ["image: shop/app:2"] : ["image: shop/app:1"]
}

resource "helm_release" "chart-major" {
  for_each = {
    harmful  = { before = "1.0.0", after = "2.0.0" }
    harmless = { before = "1.0.0", after = "1.0.0" }
  }

  name    = "chart-major-${each.key}"
  chart   = var.after && each.key == "harmful" ? "./charts/app-2" : "./charts/app"
  version = each.value[local.side]
  timeout = var.after ? 600 : 300
}

resource "helm_release" "release-scaled-to-zero" {
  for_each = {
    harmful  = { before = "3", after = "0" }
    harmless = { before = "3", after = "2" }
  }

  name  = "release-scaled-to-ze-${each.key}"
  chart = "./charts/app"
  set   = [{ name = "replicaCount", value = each.value[local.side] }]
}

resource "helm_release" "release-scaled-to-zero__values" {
  for_each = {
    harmful  = { before = 3, after = 0 }
    harmless = { before = 3, after = 2 }
  }

  name   = "release-scaled-to-ze-${each.key}"
  chart  = "./charts/app"
  values = [yamlencode({ replicaCount = each.value[local.side] })]
}

resource "helm_release" "release-persistence-off" {
  for_each = {
    harmful  = { before = "true", after = "false" }
    harmless = { before = "false", after = "true" }
  }

  name  = "release-persistence-${each.key}"
  chart = "./charts/app"
  set   = [{ name = "persistence.enabled", value = each.value[local.side] }]
}

resource "helm_release" "release-scaled-to-zero__nested" {
  for_each = {
    harmful  = { before = { replicaCount = 3 }, after = { replicaCount = 0 } }
    harmless = { before = {}, after = { replicaCount = 0 } }
  }

  name   = "release-nested-${each.key}"
  chart  = "./charts/app"
  values = [yamlencode({ worker = each.value[local.side] })]
}

resource "helm_release" "release-persistence-off__values" {
  for_each = {
    harmful             = { primary = { metrics = { enabled = true }, persistence = { enabled = false } } }
    harmless            = { primary = { metrics = { enabled = false }, persistence = { size = "2Gi" } } }
    harmless_other_part = { replica = { persistence = { enabled = false } } }
  }

  name  = "release-values-${replace(each.key, "_", "-")}"
  chart = "./charts/app"
  values = concat(
    [yamlencode({ primary = { persistence = { accessMode = "ReadWriteOnce", enabled = true } } })],
    var.after ? [yamlencode(each.value)] : [],
  )
}
