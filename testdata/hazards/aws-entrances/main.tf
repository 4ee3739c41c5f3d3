variable "after" { type = bool }

resource "aws_wafv2_web_acl" "firewall-blocks-all" {
  for_each = { risky = [], harmless = ["DE"] }

  name  = "firewall-blocks-all-${each.key}"
  scope = "REGIONAL"
  default_action {
    dynamic "allow" {
      for_each = var.after ? [] : [1]
      content {}
    }
    dynamic "block" {
      for_each = var.after ? [1] : []
      content {}
    }
  }
  rule_json = length(each.value) == 0 ? null : jsonencode([{
    Name             = "home", Priority = 1, Action = { Allow = {} }
    Statement        = { GeoMatchStatement = { CountryCodes = each.value } }
    VisibilityConfig = { CloudWatchMetricsEnabled = false, MetricName = "home", SampledRequestsEnabled = false }
  }])
  visibility_config {
    cloudwatch_metrics_enabled = false
    metric_name                = "shop"
    sampled_requests_enabled   = false
  }
}

resource "aws_transfer_server" "transfer-protocol" {
  for_each = { risky = [["SFTP", "FTPS"], ["FTPS"]], harmless = [["FTPS"], ["SFTP", "FTPS"]] }

  certificate = "arn:aws:acm:us-east-1:111111111111:certificate/shop"
  protocols   = each.value[var.after ? 1 : 0]
}

resource "aws_appsync_graphql_api" "api-key-only" {
  for_each = { risky = ["AWS_IAM", "API_KEY"], harmless = ["API_KEY", "AWS_IAM"] }

  name                = "shop_${each.key}"
  authentication_type = each.value[var.after ? 1 : 0]
}
