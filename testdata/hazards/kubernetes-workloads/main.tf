variable "after" { type = bool }

locals {
  side = var.after ? "after" : "before"
}

resource "kubernetes_deployment_v1" "scaled-to-zero" {
  for_each = {
    harmful  = { before = 3, after = 0 }
    harmless = { before = 3, after = 2 }
  }

  metadata {
    name = "scaled-to-zero-${each.key}"
  }
  spec {
    replicas = each.value[local.side]
    selector {
      match_labels = { app = "web" }
    }
    template {
      metadata {
        labels = { app = "web" }
      }
      spec {
        container {
          name  = "app"
          image = "shop/app:1"
        }
      }
    }
  }
}

resource "kubernetes_horizontal_pod_autoscaler_v2" "replicas-cut" {
  for_each = {
    harmful  = { before = 20, after = 2 }
    harmless = { before = 20, after = 15 }
  }

  metadata {
    name = "replicas-cut-${each.key}"
  }
  spec {
    max_replicas = each.value[local.side]
    scale_target_ref {
      kind = "Deployment"
      name = "web"
    }
  }
}

resource "kubernetes_deployment_v1" "recreate-rollout" {
  for_each = toset(["harmful", "harmless"])

  metadata {
    name = "recreate-rollout-${each.key}"
  }
  spec {
    selector {
      match_labels = { app = "web" }
    }
    template {
      metadata {
        labels = { app = "web" }
      }
      spec {
        container {
          name  = "app"
          image = var.after ? "shop/app:2" : "shop/app:1"
        }
      }
    }
    strategy { type = each.key == "harmful" ? "Recreate" : "RollingUpdate" }
  }
}

resource "kubernetes_deployment_v1" "workload-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmful", "harmless"])

  metadata {
    name = "workload-deleted-${each.key}"
  }
  spec {
    replicas = var.after ? 3 : 2
    selector {
      match_labels = { app = "web" }
    }
    template {
      metadata {
        labels = { app = "web" }
      }
      spec {
        container {
          name  = "app"
          image = "shop/app:1"
        }
      }
    }
  }
}

resource "kubernetes_cron_job_v1" "cron-suspended" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  metadata {
    name = "cron-suspended-${each.key}"
  }
  spec {
    schedule = "0 4 * * *"
    suspend  = each.value[local.side]
    job_template {
      metadata {}
      spec {
        template {
          metadata {}
          spec {
            container {
              name  = "job"
              image = "shop/job:1"
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_deployment_v1" "pod-privileged" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  metadata {
    name = "pod-privileged-${each.key}"
  }
  spec {
    selector {
      match_labels = { app = "web" }
    }
    template {
      metadata {
        labels = { app = "web" }
      }
      spec {
        container {
          name  = "app"
          image = "shop/app:1"
          security_context { privileged = each.value[local.side] }
        }
      }
    }
  }
}

resource "kubernetes_namespace_v1" "pod-security-lowered" {
  for_each = {
    harmful  = { before = "baseline", after = "privileged" }
    harmless = { before = "baseline", after = "restricted" }
  }

  metadata {
    name   = "pod-security-lowered-${each.key}"
    labels = { "pod-security.kubernetes.io/enforce" = each.value[local.side] }
  }
}

resource "kubernetes_node_taint" "node-tainted" {
  for_each = toset(var.after ? ["harmful", "harmless"] : [])

  metadata {
    name = "node-tainted-${each.key}"
  }
  taint {
    key    = "dedicated"
    value  = "batch"
    effect = each.key == "harmful" ? "NoExecute" : "NoSchedule"
  }
}

resource "kubernetes_pod_disruption_budget_v1" "budget-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmful", "harmless"])

  metadata {
    name   = "budget-deleted-${each.key}"
    labels = var.after ? { team = "b" } : { team = "a" }
  }
  spec {
    min_available = "1"
    selector {
      match_labels = { app = "web" }
    }
  }
}

resource "kubernetes_resource_quota_v1" "quota-zero" {
  for_each = {
    harmful  = { before = { pods = "20" }, after = { pods = "0" } }
    harmless = { before = { pods = "20" }, after = { pods = "30" } }
  }

  metadata {
    name = "quota-zero-${each.key}"
  }
  spec { hard = each.value[local.side] }
}

resource "kubernetes_validating_webhook_configuration_v1" "webhook-blocks" {
  for_each = {
    harmful  = { before = "Ignore", after = "Fail" }
    harmless = { before = "Fail", after = "Ignore" }
  }

  metadata {
    name = "webhook-blocks-${each.key}"
  }
  webhook {
    name                      = "check.example.com"
    admission_review_versions = ["v1"]
    side_effects              = "None"
    failure_policy            = each.value[local.side]
    client_config { url = "https://check.example.com/" }
  }
}

resource "kubernetes_stateful_set_v1" "claims-scaled-away" {
  for_each = toset(["harmful", "harmless"])

  metadata {
    name = "claims-scaled-away-${each.key}"
  }
  spec {
    service_name = "db"
    replicas     = var.after ? 2 : 3
    selector {
      match_labels = { app = "db" }
    }
    template {
      metadata {
        labels = { app = "db" }
      }
      spec {
        container {
          name  = "db"
          image = "shop/db:1"
        }
      }
    }
    persistent_volume_claim_retention_policy { when_scaled = each.key == "harmful" ? "Delete" : "Retain" }
    volume_claim_template {
      metadata { name = "data" }
      spec {
        access_modes = ["ReadWriteOnce"]
        resources {
          requests = { storage = "10Gi" }
        }
      }
    }
  }
}

resource "kubernetes_stateful_set_v1" "claims-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmful", "harmless"])

  metadata {
    name = "claims-deleted-${each.key}"
  }
  spec {
    service_name = "db"
    replicas     = var.after ? 3 : 2
    selector {
      match_labels = { app = "db" }
    }
    template {
      metadata {
        labels = { app = "db" }
      }
      spec {
        container {
          name  = "db"
          image = "shop/db:1"
        }
      }
    }
    persistent_volume_claim_retention_policy { when_deleted = "Delete" }
    volume_claim_template {
      metadata { name = "data" }
      spec {
        access_modes = ["ReadWriteOnce"]
        resources {
          requests = { storage = "10Gi" }
        }
      }
    }
  }
}

resource "kubernetes_stateful_set_v1" "claims-not-retained" {
  for_each = {
    harmful  = { before = "Retain", after = "Delete" }
    harmless = { before = "Delete", after = "Retain" }
  }

  metadata {
    name = "claims-not-retained-${each.key}"
  }
  spec {
    service_name = "db"
    selector {
      match_labels = { app = "db" }
    }
    template {
      metadata {
        labels = { app = "db" }
      }
      spec {
        container {
          name  = "db"
          image = "shop/db:1"
        }
      }
    }
    persistent_volume_claim_retention_policy { when_deleted = each.value[local.side] }
    volume_claim_template {
      metadata { name = "data" }
      spec {
        access_modes = ["ReadWriteOnce"]
        resources {
          requests = { storage = "10Gi" }
        }
      }
    }
  }
}

resource "kubernetes_persistent_volume_v1" "volume-not-retained" {
  for_each = {
    harmful  = { before = "Retain", after = "Delete" }
    harmless = { before = "Delete", after = "Retain" }
  }

  metadata {
    name = "volume-not-retained-${each.key}"
  }
  spec {
    capacity                         = { storage = "10Gi" }
    access_modes                     = ["ReadWriteOnce"]
    persistent_volume_reclaim_policy = each.value[local.side]
    persistent_volume_source {
      host_path { path = "/data" }
    }
  }
}

resource "kubernetes_storage_class_v1" "class-not-retained" {
  for_each = {
    harmful  = { before = "Retain", after = "Delete" }
    harmless = { before = "Delete", after = "Retain" }
  }

  storage_provisioner = "pd.csi.storage.gke.io"
  reclaim_policy      = each.value[local.side]
  metadata {
    name = "class-not-retained-${each.key}"
  }
}

resource "kubernetes_persistent_volume_claim_v1" "claim-grows" {
  for_each = {
    harmful  = { before = "10Gi", after = "20Gi" }
    harmless = { before = "10Gi", after = "10Gi" }
  }

  metadata {
    name   = "claim-grows-${each.key}"
    labels = var.after ? { team = "b" } : { team = "a" }
  }
  spec {
    access_modes = ["ReadWriteOnce"]
    resources {
      requests = { storage = each.value[local.side] }
    }
  }
}

resource "kubernetes_config_map_v1" "made-immutable" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = false, after = false }
  }

  immutable = each.value[local.side]
  metadata {
    name   = "made-immutable-${each.key}"
    labels = var.after ? { team = "b" } : { team = "a" }
  }
}

resource "kubernetes_cluster_role_v1" "role-reads-secrets" {
  for_each = { risky = null, harmless = ["tls"] }

  metadata { name = "role-reads-secrets-${each.key}" }
  rule {
    api_groups     = [""]
    verbs          = ["get"]
    resources      = var.after ? ["pods", "secrets"] : ["pods"]
    resource_names = each.value
  }
}

resource "kubernetes_cluster_role_v1" "role-enters-pods" {
  for_each = { risky = "pods/exec", harmless = "pods/log" }

  metadata { name = "role-enters-pods-${each.key}" }
  rule {
    api_groups = [""]
    verbs      = ["get"]
    resources  = var.after ? ["pods", each.value] : ["pods"]
  }
}

resource "kubernetes_config_map_v1_data" "nodes-unmapped" {
  for_each = { risky = [{ node = "system:nodes", qa = "viewers" }, { qa = "viewers" }], harmless = [{ qa = "viewers" }, { node = "system:nodes", qa = "viewers" }] }

  metadata {
    name      = "aws-auth"
    namespace = each.key
  }
  data = {
    mapRoles = yamlencode([for role, group in each.value[var.after ? 1 : 0] : {
      rolearn = "arn:aws:iam::111111111111:role/${role}", username = role, groups = [group]
    }])
  }
}
