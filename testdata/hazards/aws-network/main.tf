variable "after" { type = bool }

resource "aws_route" "default-route-deleted" {
  for_each               = var.after ? {} : { deleted = "0.0.0.0/0", harmless = "10.9.0.0/16" }
  route_table_id         = "rtb-${each.key}"
  destination_cidr_block = each.value
  nat_gateway_id         = "nat-1"
}

resource "aws_route_table" "default-route-removed" {
  for_each = { flagged = var.after ? null : "nat-1", harmless = var.after ? "nat-2" : "nat-1" }
  vpc_id   = "vpc-1"
  route    = each.value == null ? [] : [merge(local.route, { cidr_block = "0.0.0.0/0", nat_gateway_id = each.value })]
}

locals {
  route = {
    for name in [
      "carrier_gateway_id", "core_network_arn", "destination_prefix_list_id", "egress_only_gateway_id", "gateway_id",
      "ipv6_cidr_block", "local_gateway_id", "network_interface_id", "transit_gateway_id", "vpc_endpoint_id",
      "vpc_peering_connection_id",
    ] : name => null
  }
}

resource "aws_ec2_transit_gateway_route" "route-blackhole" {
  for_each                       = { flagged = var.after, harmless = !var.after }
  transit_gateway_route_table_id = "tgw-rtb-${each.key}"
  destination_cidr_block         = "10.9.0.0/16"
  blackhole                      = each.value
  transit_gateway_attachment_id  = each.value ? null : "tgw-attach-1"
}

resource "aws_nat_gateway" "nat-deleted" {
  for_each      = toset(var.after ? ["harmless"] : ["harmless", "deleted"])
  subnet_id     = "subnet-${each.key}"
  allocation_id = "eipalloc-${each.key}"
  tags          = { Team = var.after ? "b" : "a" }
}

resource "aws_internet_gateway" "link-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmless", "deleted"])
  vpc_id   = "vpc-${each.key}"
  tags     = { Team = var.after ? "b" : "a" }
}

resource "aws_eip" "address-released" {
  for_each = toset(var.after ? ["harmless"] : ["harmless", "deleted"])
  tags     = { Team = var.after ? "b" : "a" }
}

resource "aws_lb" "entrance-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmless", "deleted"])
  name     = substr("${each.key}-${md5("entrance-deleted-${each.key}")}", 0, 20)
  subnets  = ["subnet-1", "subnet-2"]
  tags     = { Team = var.after ? "b" : "a" }
}

resource "aws_lb_listener" "listener-deleted" {
  for_each          = toset(var.after ? ["harmless"] : ["harmless", "deleted"])
  load_balancer_arn = "arn:aws:elasticloadbalancing:us-east-1:111111111111:loadbalancer/app/listener-deleted-${each.key}/1"
  port              = 443
  tags              = { Team = var.after ? "b" : "a" }
  default_action {
    type             = "forward"
    target_group_arn = "arn:aws:elasticloadbalancing:us-east-1:111111111111:targetgroup/app/1"
  }
}

resource "aws_lb_listener" "listener-port" {
  for_each          = { flagged = var.after ? 8443 : 443 }
  load_balancer_arn = "arn:aws:elasticloadbalancing:us-east-1:111111111111:loadbalancer/app/listener-port-${each.key}/1"
  port              = each.value
  default_action {
    type             = "forward"
    target_group_arn = "arn:aws:elasticloadbalancing:us-east-1:111111111111:targetgroup/app/1"
  }
}

resource "aws_lb_listener" "listener-port__harmless" {
  for_each          = { flagged = var.after ? 1 : 1 }
  load_balancer_arn = "arn:aws:elasticloadbalancing:us-east-1:111111111111:loadbalancer/app/listener-port-harmless-${each.key}/1"
  port              = 443
  tags              = { Team = var.after ? "b" : "a" }
  default_action {
    type             = "forward"
    target_group_arn = "arn:aws:elasticloadbalancing:us-east-1:111111111111:targetgroup/app/1"
  }
}

resource "aws_lb_listener" "plain-http" {
  for_each          = { flagged = var.after ? "HTTP" : "HTTPS", harmless = var.after ? "HTTPS" : "HTTP" }
  load_balancer_arn = "arn:aws:elasticloadbalancing:us-east-1:111111111111:loadbalancer/app/plain-http-${each.key}/1"
  port              = 443
  protocol          = each.value
  default_action {
    type             = "forward"
    target_group_arn = "arn:aws:elasticloadbalancing:us-east-1:111111111111:targetgroup/app/1"
  }
}

resource "aws_lb_listener" "old-tls" {
  for_each = {
    flagged  = var.after ? "ELBSecurityPolicy-2016-08" : "ELBSecurityPolicy-TLS13-1-2-2021-06"
    harmless = var.after ? "ELBSecurityPolicy-TLS13-1-2-2021-06" : "ELBSecurityPolicy-2016-08"
  }
  load_balancer_arn = "arn:aws:elasticloadbalancing:us-east-1:111111111111:loadbalancer/app/old-tls-${each.key}/1"
  port              = 443
  protocol          = "HTTPS"
  ssl_policy        = each.value
  default_action {
    type             = "forward"
    target_group_arn = "arn:aws:elasticloadbalancing:us-east-1:111111111111:targetgroup/app/1"
  }
}

resource "aws_lb" "balancer-public" {
  for_each = { flagged = !var.after }
  name     = substr("${each.key}-${md5("balancer-public-${each.key}")}", 0, 20)
  subnets  = ["subnet-1", "subnet-2"]
  internal = each.value
}

resource "aws_lb" "balancer-public__harmless" {
  for_each = { flagged = var.after ? 1 : 1 }
  name     = substr("${each.key}-${md5("balancer-public-harmless-${each.key}")}", 0, 20)
  subnets  = ["subnet-1", "subnet-2"]
  tags     = { Team = var.after ? "b" : "a" }
}

resource "aws_api_gateway_method" "api-anonymous" {
  for_each      = { flagged = var.after ? "NONE" : "AWS_IAM", harmless = var.after ? "AWS_IAM" : "NONE" }
  rest_api_id   = "api"
  resource_id   = each.key
  http_method   = "GET"
  authorization = each.value
}

resource "aws_lb_listener" "listener-anonymous" {
  for_each          = { flagged = !var.after, harmless = var.after }
  load_balancer_arn = "arn:aws:elasticloadbalancing:us-east-1:111111111111:loadbalancer/app/listener-anonymous-${each.key}/1"
  port              = 443
  protocol          = "HTTPS"
  default_action {
    type             = "forward"
    target_group_arn = "arn:aws:elasticloadbalancing:us-east-1:111111111111:targetgroup/app/1"
  }
  mutual_authentication {
    mode            = each.value ? "verify" : "off"
    trust_store_arn = each.value ? "arn:aws:elasticloadbalancing:us-east-1:111111111111:truststore/app/1" : null
  }
}

resource "aws_api_gateway_method_settings" "api-throttled" {
  for_each    = { flagged = var.after ? 0 : 100, harmless = var.after ? 50 : 100 }
  rest_api_id = "api"
  stage_name  = each.key
  method_path = "*/*"
  settings { throttling_rate_limit = each.value }
}

resource "aws_cloudfront_distribution" "endpoint-disabled" {
  for_each = { flagged = !var.after, harmless = var.after }
  enabled  = each.value
  origin {
    origin_id   = "app"
    domain_name = "app.example.com"
  }
  restrictions {
    geo_restriction { restriction_type = "none" }
  }
  viewer_certificate { cloudfront_default_certificate = true }
  default_cache_behavior {
    target_origin_id       = "app"
    allowed_methods        = ["GET", "HEAD"]
    cached_methods         = ["GET", "HEAD"]
    viewer_protocol_policy = "https-only"
  }
}

resource "aws_cloudfront_distribution" "endpoint-name-removed" {
  for_each = {
    flagged  = var.after ? [] : ["shop.example.com"]
    harmless = var.after ? ["shop.example.com"] : []
  }
  enabled = true
  aliases = each.value
  origin {
    origin_id   = "app"
    domain_name = "app.example.com"
  }
  restrictions {
    geo_restriction { restriction_type = "none" }
  }
  viewer_certificate { cloudfront_default_certificate = true }
  default_cache_behavior {
    target_origin_id       = "app"
    allowed_methods        = ["GET", "HEAD"]
    cached_methods         = ["GET", "HEAD"]
    viewer_protocol_policy = "https-only"
  }
}

resource "aws_cloudfront_distribution" "content-unsigned" {
  for_each = { flagged = var.after ? [] : ["members"], harmless = var.after ? ["members"] : [] }
  enabled  = true
  origin {
    origin_id   = "app"
    domain_name = "app.example.com"
  }
  restrictions {
    geo_restriction { restriction_type = "none" }
  }
  viewer_certificate { cloudfront_default_certificate = true }
  default_cache_behavior {
    target_origin_id       = "app"
    allowed_methods        = ["GET", "HEAD"]
    cached_methods         = ["GET", "HEAD"]
    viewer_protocol_policy = "https-only"
    trusted_key_groups     = each.value
  }
}

resource "aws_cloudfront_distribution" "firewall-detached" {
  for_each   = { flagged = var.after ? null : "one", harmless = var.after ? "two" : "one" }
  enabled    = true
  web_acl_id = each.value
  origin {
    origin_id   = "app"
    domain_name = "app.example.com"
  }
  restrictions {
    geo_restriction { restriction_type = "none" }
  }
  viewer_certificate { cloudfront_default_certificate = true }
  default_cache_behavior {
    target_origin_id       = "app"
    allowed_methods        = ["GET", "HEAD"]
    cached_methods         = ["GET", "HEAD"]
    viewer_protocol_policy = "https-only"
  }
}

resource "aws_wafv2_web_acl_association" "firewall-association-deleted" {
  for_each     = toset(var.after ? [] : ["deleted"])
  web_acl_arn  = "arn:aws:wafv2:us-east-1:111111111111:regional/webacl/main/1"
  resource_arn = "arn:aws:elasticloadbalancing:us-east-1:111111111111:loadbalancer/app/${each.key}/1"
}

resource "aws_wafv2_web_acl_association" "firewall-association-deleted__harmless" {
  for_each     = toset(var.after ? ["new"] : [])
  web_acl_arn  = "arn:aws:wafv2:us-east-1:111111111111:regional/webacl/other/1"
  resource_arn = "arn:aws:elasticloadbalancing:us-east-1:111111111111:loadbalancer/app/${each.key}/1"
}

resource "aws_wafv2_web_acl" "firewall-allows" {
  for_each = { flagged = !var.after, harmless = var.after }
  name     = "firewall-allows-${each.key}"
  scope    = "REGIONAL"
  default_action {
    dynamic "block" {
      for_each = each.value ? [1] : []
      content {}
    }
    dynamic "allow" {
      for_each = each.value ? [] : [1]
      content {}
    }
  }
  visibility_config {
    cloudwatch_metrics_enabled = false
    metric_name                = "main"
    sampled_requests_enabled   = false
  }
}

resource "aws_wafv2_rule_group" "firewall-counts" {
  for_each = { flagged = !var.after, harmless = var.after }
  name     = "firewall-counts-${each.key}"
  scope    = "REGIONAL"
  capacity = 10
  visibility_config {
    cloudwatch_metrics_enabled = false
    metric_name                = "main"
    sampled_requests_enabled   = false
  }
  rule {
    name     = "countries"
    priority = 1
    action {
      dynamic "block" {
        for_each = each.value ? [1] : []
        content {}
      }
      dynamic "count" {
        for_each = each.value ? [] : [1]
        content {}
      }
    }
    statement {
      geo_match_statement { country_codes = ["AQ"] }
    }
    visibility_config {
      cloudwatch_metrics_enabled = false
      metric_name                = "main"
      sampled_requests_enabled   = false
    }
  }
}

resource "aws_lb" "access-log-off" {
  for_each = { flagged = !var.after, harmless = var.after }
  name     = substr("${each.key}-${md5("access-log-off-${each.key}")}", 0, 20)
  subnets  = ["subnet-1", "subnet-2"]
  access_logs {
    bucket  = "logs"
    enabled = each.value
  }
}

resource "aws_vpc" "vpc-dns-off" {
  for_each           = { flagged = !var.after, harmless = var.after }
  cidr_block         = "10.0.0.0/16"
  enable_dns_support = each.value
}

resource "aws_route53domains_registered_domain" "domain-name-servers" {
  for_each    = { flagged = var.after ? "ns1.example.net" : "ns1.example.com" }
  domain_name = "domain-name-servers-${each.key}.example"
  name_server { name = each.value }
}

resource "aws_route53domains_registered_domain" "domain-name-servers__harmless" {
  for_each    = { flagged = var.after ? 1 : 1 }
  domain_name = "domain-name-servers-harmless-${each.key}.example"
  tags        = { Team = var.after ? "b" : "a" }
}

resource "aws_route53domains_registered_domain" "domain-unguarded" {
  for_each    = { flagged = !var.after, harmless = var.after }
  domain_name = "domain-unguarded-${each.key}.example"
  auto_renew  = each.value
}

resource "aws_route53_hosted_zone_dnssec" "dnssec-off" {
  for_each = {
    flagged  = var.after ? "NOT_SIGNING" : "SIGNING"
    harmless = var.after ? "SIGNING" : "NOT_SIGNING"
  }
  hosted_zone_id = "Z${each.key}"
  signing_status = each.value
}

resource "aws_route53_hosted_zone_dnssec" "dnssec-deleted" {
  for_each       = var.after ? {} : { deleted = "SIGNING", harmless = "NOT_SIGNING" }
  hosted_zone_id = "Zold${each.key}"
  signing_status = each.value
}

resource "aws_ses_configuration_set" "mail-stopped" {
  for_each        = { flagged = !var.after, harmless = var.after }
  name            = "mail-stopped-${each.key}"
  sending_enabled = each.value
}

resource "aws_ses_active_receipt_rule_set" "mail-rules-deleted" {
  for_each      = toset(var.after ? ["harmless"] : ["harmless", "deleted"])
  region        = each.key == "deleted" ? "us-east-1" : "eu-west-1"
  rule_set_name = var.after ? "new" : each.key
}
