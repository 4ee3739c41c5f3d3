variable "after" { type = bool }

locals {
  side = var.after ? "after" : "before"
}

resource "aws_security_group" "egress-closed" {
  for_each = {
    flagged  = { before = ["0.0.0.0/0"], after = [] }
    harmless = { before = ["0.0.0.0/0"], after = ["10.0.0.0/8"] }
  }

  name = each.key
  egress = [for range in each.value[local.side] : {
    protocol         = "-1"
    from_port        = 0
    to_port          = 0
    cidr_blocks      = [range]
    description      = ""
    ipv6_cidr_blocks = []
    prefix_list_ids  = []
    security_groups  = []
    self             = false
  }]
}

resource "aws_s3_bucket_policy" "denial" {
  for_each = {
    everything      = { Action = "s3:*", Resource = "arn:aws:s3:::shop/*" }
    harmless_action = { Action = "s3:DeleteBucket", Resource = "arn:aws:s3:::shop" }
    harmless_prefix = { Action = "s3:*", Resource = "arn:aws:s3:::shop/quarantine/*" }
    harmless_tls    = { Action = "s3:*", Resource = "arn:aws:s3:::shop/*", Condition = { Bool = { "aws:SecureTransport" = "false" } } }
    harmless_logs = {
      Effect    = "Allow"
      Principal = { AWS = "arn:aws:iam::127311923021:root" }
      Action    = "s3:PutObject"
      Resource  = "arn:aws:s3:::shop/AWSLogs/*"
    }
  }

  bucket = each.key
  policy = jsonencode({ Version = "2012-10-17", Statement = slice([
    { Effect = "Allow", Principal = { AWS = "arn:aws:iam::111111111111:role/app" }, Action = "s3:GetObject", Resource = "arn:aws:s3:::shop/*" },
    merge({ Effect = "Deny", Principal = "*" }, each.value),
  ], 0, var.after ? 2 : 1) })
}

resource "aws_organizations_policy" "denial" {
  for_each = { everything = "*", harmless = "lightsail:*" }

  name = each.key
  content = jsonencode({ Version = "2012-10-17", Statement = [
    { Effect = "Deny", Action = concat(["organizations:LeaveOrganization"], var.after ? [each.value] : []), Resource = "*" },
  ] })
}

resource "aws_organizations_policy" "harmless_new" {
  count = var.after ? 1 : 0

  name    = "quarantine"
  content = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Deny", Action = "*", Resource = "*" }] })
}

resource "aws_network_acl_rule" "beside_web" {
  network_acl_id = "acl-1"
  rule_number    = 100
  rule_action    = "allow"
  protocol       = "tcp"
  cidr_block     = "0.0.0.0/0"
  from_port      = 443
  to_port        = 443
}

resource "aws_network_acl_rule" "denial" {
  for_each = { for name, rule in {
    first            = { number = 10, range = "0.0.0.0/0" }
    harmless_last    = { number = 900, range = "0.0.0.0/0" }
    harmless_one_net = { number = 20, range = "203.0.113.0/24" }
  } : name => rule if var.after }

  network_acl_id = "acl-1"
  rule_number    = each.value.number
  rule_action    = "deny"
  protocol       = "-1"
  cidr_block     = each.value.range
}
