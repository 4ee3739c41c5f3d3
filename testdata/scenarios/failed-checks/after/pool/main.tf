variable "size" {}

check "size" {
  assert {
    condition     = var.size >= 3
    error_message = "A pool needs 3 members."
  }
}
