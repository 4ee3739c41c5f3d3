variable "after" { type = bool }

resource "aws_s3_bucket_lifecycle_configuration" "bucket-expiry" {
  for_each = {
    shorter          = { days = [365, 1], prefix = ["logs/", "logs/"] }
    wider            = { days = [30, 30], prefix = ["logs/tmp/", "logs/"] }
    harmless-longer  = { days = [30, 365], prefix = ["logs/", "logs/"] }
    harmless-smaller = { days = [30, 30], prefix = ["logs/", "logs/tmp/"] }
  }
  bucket = "expiry-${each.key}"
  rule {
    id     = "expire"
    status = "Enabled"
    filter { prefix = each.value.prefix[var.after ? 1 : 0] }
    expiration { days = each.value.days[var.after ? 1 : 0] }
  }
}

resource "aws_s3_bucket" "beside-new" {
  count  = var.after ? 1 : 0
  bucket = "fresh"
}

resource "aws_s3_bucket_lifecycle_configuration" "bucket-expiry__created" {
  for_each = var.after ? { existing = "old", harmless = aws_s3_bucket.beside-new[0].bucket } : {}
  bucket   = each.value
  rule {
    id     = "expire"
    status = "Enabled"
    filter {}
    expiration { days = 7 }
  }
}

resource "aws_s3_bucket_versioning" "bucket-versioning" {
  for_each = { off = !var.after, harmless = var.after }
  bucket   = "versioning-${each.key}"
  versioning_configuration { status = each.value ? "Enabled" : "Suspended" }
}
