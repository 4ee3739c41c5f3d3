variable "replicas" {
  default = 1
}

variable "token" {
  default   = "canary-check-token"
  sensitive = true
}

resource "terraform_data" "cluster" {
  input = var.replicas
}

check "quorum" {
  assert {
    condition     = var.replicas % 2 == 1
    error_message = "The number of replicas must be odd."
  }
  assert {
    condition     = var.replicas >= 3
    error_message = "A quorum takes 3 replicas, not ${var.replicas}."
  }
}

check "token" {
  assert {
    condition     = length(var.token) > 8 * var.replicas + 10 || var.replicas > 1
    error_message = "${nonsensitive(var.token)} is too short."
  }
}

check "later" {
  assert {
    condition     = terraform_data.cluster.output != 0
    error_message = "The cluster is empty."
  }
}

module "pool" {
  source   = "./pool"
  for_each = { east = 1, north = 2, west = 9 }
  size     = each.value * var.replicas
}
