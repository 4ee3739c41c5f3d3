variable "after" { type = bool }

locals {
  side    = var.after ? 1 : 0
  own     = "arn:aws:iam::111111111111:root"
  other   = "arn:aws:iam::999999999999:root"
  github  = "arn:aws:iam::111111111111:oidc-provider/token.actions.githubusercontent.com"
  subject = "token.actions.githubusercontent.com:sub"
  read    = { Effect = "Allow", Action = "s3:GetObject", Resource = "arn:aws:s3:::shop/*" }
  assume  = { Effect = "Allow", Action = "sts:AssumeRole" }
  web     = { Effect = "Allow", Action = "sts:AssumeRoleWithWebIdentity", Principal = { Federated = local.github } }
  send    = { Effect = "Allow", Action = "sqs:SendMessage", Resource = "*" }
  tls     = { Effect = "Deny", Principal = "*", Action = "s3:*", Resource = "arn:aws:s3:::shop/*", Condition = { Bool = { "aws:SecureTransport" = "false" } } }
  ec2     = jsonencode({ Version = "2012-10-17", Statement = [merge(local.assume, { Principal = { Service = "ec2.amazonaws.com" } })] })
}

resource "aws_iam_policy" "identity" {
  for_each = {
    admin              = [[local.read], [{ Effect = "Allow", Action = "*", Resource = "*" }]]
    service            = [[local.read], [merge(local.read, { Action = "s3:*" })]]
    not_action         = [[local.read], [{ Effect = "Allow", NotAction = "iam:*", Resource = "*" }]]
    everywhere         = [[merge(local.read, { Action = "s3:*" })], [{ Effect = "Allow", Action = "s3:*", Resource = "*" }]]
    deny_lost          = [[local.read, { Effect = "Deny", Action = "s3:DeleteBucket", Resource = "*" }], [local.read]]
    harmless_action    = [[local.read], [merge(local.read, { Action = ["s3:GetObject", "s3:List*"], Resource = "*" })]]
    harmless_narrowing = [[{ Effect = "Allow", Action = "*", Resource = "*" }], [merge(local.read, { Action = "s3:*" })]]
    harmless_split = [
      [{ Effect = "Allow", Action = ["s3:*", "sqs:*"], Resource = "*" }],
      [{ Sid = "Queues", Effect = "Allow", Action = ["SQS:*"], Resource = ["*"] }, { Effect = "Allow", Action = "s3:*", Resource = "*" }],
    ]
  }
  name   = each.key
  policy = jsonencode({ Version = "2012-10-17", Statement = each.value[local.side] })
}

resource "aws_iam_role" "trust" {
  for_each = {
    account = [merge(local.assume, { Principal = { AWS = local.own } }), merge(local.assume, { Principal = { AWS = [local.own, local.other] } })]
    external_id = [
      merge(local.assume, { Principal = { AWS = local.other }, Condition = { StringEquals = { "sts:ExternalId" = "shop" } } }),
      merge(local.assume, { Principal = { AWS = local.other } }),
    ]
    any_branch = [
      merge(local.web, { Condition = { StringEquals = { (local.subject) = "repo:acme/shop:ref:refs/heads/main" } } }),
      merge(local.web, { Condition = { StringLike = { (local.subject) = "repo:acme/shop:*" } } }),
    ]
    any_repository = [merge(local.web, { Condition = { StringLike = { (local.subject) = "repo:acme/shop:*" } } }), local.web]
    harmless_repository = [
      merge(local.web, { Condition = { StringLike = { (local.subject) = "repo:acme/shop:*" } } }),
      merge(local.web, { Condition = { StringLike = { (local.subject) = ["repo:acme/shop:*", "repo:acme/blog:*"] } } }),
    ]
    harmless_one_role = [
      merge(local.assume, { Principal = { AWS = local.other } }),
      merge(local.assume, { Principal = { AWS = "arn:aws:iam::999999999999:role/audit" } }),
    ]
  }
  name               = each.key
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [each.value[local.side]] })
}

resource "aws_sqs_queue_policy" "new" {
  for_each = { for name, statement in {
    only_tls         = { Principal = "*", Condition = { Bool = { "aws:SecureTransport" = "true" } } }
    if_exists        = { Principal = "*", Condition = { StringEqualsIfExists = { "aws:PrincipalOrgID" = "o-a1b2c3d4e5" } } }
    not_principal    = { NotPrincipal = { AWS = local.other } }
    harmless_topic   = { Principal = "*", Condition = { ArnEquals = { "aws:SourceArn" = "arn:aws:sns:us-east-1:111111111111:orders" } } }
    harmless_service = { Principal = { Service = "events.amazonaws.com" } }
  } : name => statement if var.after }
  queue_url = "https://sqs.us-east-1.amazonaws.com/111111111111/${each.key}"
  policy    = jsonencode({ Version = "2012-10-17", Statement = [merge(local.send, each.value)] })
}

resource "aws_kms_key" "harmless" {
  count  = local.side
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Principal = { AWS = local.own }, Action = "kms:*", Resource = "*" }] })
}

resource "aws_s3_bucket_policy" "deleted" {
  count  = 1 - local.side
  bucket = "invoices"
  policy = jsonencode({ Version = "2012-10-17", Statement = [local.tls] })
}

resource "aws_s3_bucket_policy" "beside_renamed" {
  for_each = toset([var.after ? "new" : "old"])
  bucket   = "site"
  policy   = jsonencode({ Version = "2012-10-17", Statement = [local.tls, merge(local.read, { Principal = "*" })] })
}

resource "aws_api_gateway_rest_api_policy" "harmless" {
  count       = local.side
  rest_api_id = "a1b2c3"
  policy = jsonencode({ Version = "2012-10-17", Statement = [
    { Effect = "Allow", Principal = "*", Action = "execute-api:Invoke", Resource = "execute-api:/*" },
    { Effect = "Deny", Principal = "*", Action = "execute-api:Invoke", Resource = "execute-api:/*", Condition = { StringNotEquals = { "aws:SourceVpce" = "vpce-1a2b" } } },
  ] })
}

resource "aws_iam_role_policy_attachment" "managed" {
  for_each = {
    admin              = ["ReadOnlyAccess", "AdministratorAccess"]
    harmless_narrowing = ["AdministratorAccess", "PowerUserAccess"]
    harmless_service   = ["AmazonS3ReadOnlyAccess", "AmazonS3FullAccess"]
  }
  role       = each.key
  policy_arn = "arn:aws:iam::aws:policy/${each.value[local.side]}"
}

resource "aws_eks_access_policy_association" "admin" {
  count         = local.side
  cluster_name  = "shop"
  principal_arn = "arn:aws:iam::111111111111:role/developer"
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"
  access_scope { type = "cluster" }
}

resource "aws_iam_role" "unbounded" {
  name                 = "unbounded"
  assume_role_policy   = local.ec2
  permissions_boundary = var.after ? null : "arn:aws:iam::111111111111:policy/boundary"
}

resource "aws_lambda_permission" "invoke" {
  for_each      = var.after ? { anyone = "*", harmless = "s3.amazonaws.com" } : {}
  function_name = each.key
  action        = "lambda:InvokeFunction"
  principal     = each.value
}

resource "aws_ami_launch_permission" "public" {
  count    = local.side
  image_id = "ami-0a1b2c3d"
  group    = "all"
}

resource "aws_s3_bucket_acl" "public" {
  count  = local.side
  bucket = "exports"
  access_control_policy {
    owner { id = "a1b2" }
    grant {
      permission = "READ"
      grantee {
        type = "Group"
        uri  = "http://acs.amazonaws.com/groups/global/AllUsers"
      }
    }
  }
}

resource "aws_sns_topic" "beside" {
  count = local.side
  name  = "new"
}

data "aws_iam_policy_document" "late" {
  for_each = { wildcard = ["sns:*"], harmless = ["sns:Publish"] }
  statement {
    actions   = var.after ? each.value : ["sns:Publish"]
    resources = concat(["arn:aws:sns:us-east-1:111111111111:old"], aws_sns_topic.beside[*].arn)
  }
}

resource "aws_iam_policy" "late" {
  for_each = toset(["wildcard", "harmless"])
  name     = "late-${each.key}"
  policy   = data.aws_iam_policy_document.late[each.key].json
}

resource "aws_iam_policy" "unknown" {
  name   = "unknown"
  policy = jsonencode({ Version = "2012-10-17", Statement = [merge(local.read, { Action = var.after ? aws_sns_topic.beside[0].id : "s3:GetObject" })] })
}

resource "aws_iam_policy" "harmless_new_arn" {
  count  = local.side
  name   = "new-arn"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sns:Publish", Resource = aws_sns_topic.beside[0].arn }] })
}
