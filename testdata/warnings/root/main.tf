variable "replicas" {
  default = 1
}

resource "terraform_data" "first" {
  count = 2
  input = var.replicas
  lifecycle {
    ignore_changes = [output]
  }
}

resource "terraform_data" "second" {
  depends_on = ["terraform_data.first"]
}

resource "terraform_data" "third" {
  depends_on = ["terraform_data.second"]
}

check "later" {
  assert {
    condition     = terraform_data.second.id != ""
    error_message = "It has no ID."
  }
}
