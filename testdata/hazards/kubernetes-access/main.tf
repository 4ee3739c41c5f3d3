variable "after" { type = bool }

resource "kubernetes_cluster_role_binding_v1" "new" {
  for_each = var.after ? {
    admin     = ["cluster-admin", "developers"]
    anonymous = ["view", "system:unauthenticated"]
    everyone  = ["view", "system:authenticated"]
    harmless  = ["view", "developers"]
  } : {}
  metadata { name = each.key }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = each.value[0]
  }
  subject {
    kind = "Group"
    name = each.value[1]
  }
}

resource "kubernetes_role_binding" "subjects" {
  for_each = { joins = [["ana"], ["ana", "bo"]], harmless = [["ana", "bo"], ["bo"]] }
  metadata {
    name      = "admins"
    namespace = each.key
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = "admin"
  }
  dynamic "subject" {
    for_each = each.value[var.after ? 1 : 0]
    content {
      kind = "User"
      name = subject.value
    }
  }
}

resource "kubernetes_cluster_role_v1" "rules" {
  for_each = { verbs = ["", "pods", "*"], resources = ["", "*", "get"], all = ["*", "*", "*"], harmless = ["", "pods", "list"] }
  metadata { name = each.key }
  rule {
    api_groups = [var.after ? each.value[0] : ""]
    resources  = [var.after ? each.value[1] : "pods"]
    verbs      = [var.after ? each.value[2] : "get"]
  }
}

resource "kubernetes_config_map_v1_data" "aws-auth" {
  for_each = {
    joins              = [{ ops = "system:masters" }, { ops = "system:masters", dev = "system:masters" }]
    harmless           = [{ sre = "system:masters" }, { sre = "system:masters", qa = "viewers" }]
    harmless-other-map = [{}, { ci = "system:masters" }]
  }

  metadata {
    name      = each.key == "harmless-other-map" ? "notes" : "aws-auth"
    namespace = each.key
  }
  data = {
    mapRoles = yamlencode([for role, group in each.value[var.after ? 1 : 0] : {
      rolearn = "arn:aws:iam::111111111111:role/${role}", username = role, groups = [group]
    }])
  }
}
