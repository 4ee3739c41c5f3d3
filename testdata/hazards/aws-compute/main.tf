variable "after" { type = bool }

resource "aws_instance" "machine-resize" {
  for_each      = { flagged = var.after ? "t3.large" : "t3.small" }
  ami           = "ami-0a1b2c3d"
  instance_type = each.value
}

resource "aws_instance" "machine-resize__harmless" {
  for_each      = { flagged = var.after ? 1 : 1 }
  ami           = "ami-0a1b2c3d"
  instance_type = "t3.small"
  tags          = { Team = var.after ? "b" : "a" }
}

resource "aws_instance" "machine-user-data" {
  for_each      = { flagged = var.after ? "echo two" : "echo one" }
  ami           = "ami-0a1b2c3d"
  instance_type = "t3.small"
  user_data     = each.value
}

resource "aws_instance" "machine-user-data__harmless" {
  for_each      = { flagged = var.after ? 1 : 1 }
  ami           = "ami-0a1b2c3d"
  instance_type = "t3.small"
  tags          = { Team = var.after ? "b" : "a" }
}

resource "aws_instance" "machine-cannot-stop" {
  for_each         = { flagged = var.after ? "t3.large" : "t3.small" }
  ami              = "ami-0a1b2c3d"
  disable_api_stop = true
  instance_type    = each.value
}

resource "aws_instance" "machine-cannot-stop__harmless" {
  for_each         = { flagged = var.after ? 1 : 1 }
  ami              = "ami-0a1b2c3d"
  instance_type    = "t3.small"
  disable_api_stop = true
  tags             = { Team = var.after ? "b" : "a" }
}

resource "aws_ec2_instance_state" "machine-stopped" {
  for_each    = { flagged = var.after ? "stopped" : "running", harmless = var.after ? "running" : "stopped" }
  instance_id = "i-${each.key}"
  state       = each.value
}

resource "aws_instance" "machine-disk-goes" {
  for_each      = { flagged = var.after, harmless = !var.after }
  ami           = "ami-0a1b2c3d"
  instance_type = "t3.small"
  root_block_device { delete_on_termination = each.value }
}

resource "aws_instance" "machine-metadata" {
  for_each      = { flagged = var.after ? "optional" : "required", harmless = var.after ? "required" : "optional" }
  ami           = "ami-0a1b2c3d"
  instance_type = "t3.small"
  metadata_options { http_tokens = each.value }
}

resource "aws_ecs_service" "machine-public-address" {
  for_each        = { flagged = var.after, harmless = !var.after }
  name            = "machine-public-address-${each.key}"
  cluster         = "shop"
  task_definition = "app:7"
  network_configuration {
    subnets          = ["subnet-1"]
    assign_public_ip = each.value
  }
}

resource "aws_ecs_service" "scale-to-zero" {
  for_each        = { flagged = var.after ? 0 : 4, harmless = var.after ? 3 : 4, harmless-up = var.after ? 6 : 4 }
  name            = "scale-to-zero-${each.key}"
  cluster         = "shop"
  task_definition = "app:7"
  desired_count   = each.value
}

resource "aws_autoscaling_group" "scale-to-zero__limit" {
  for_each           = { flagged = var.after ? 0 : 4 }
  name               = "scale-to-zero-limit-${each.key}"
  availability_zones = ["us-east-1a"]
  min_size           = 0
  max_size           = each.value
  launch_template { id = "lt-0a1b2c3d" }
}

resource "aws_autoscaling_group" "scale-far-down" {
  for_each           = { flagged = var.after ? 2 : 20, harmless = var.after ? 3 : 6 }
  name               = "scale-far-down-${each.key}"
  availability_zones = ["us-east-1a"]
  min_size           = 0
  max_size           = 20
  desired_capacity   = each.value
  launch_template { id = "lt-0a1b2c3d" }
}

resource "aws_autoscaling_group" "group-refresh" {
  for_each           = { flagged = 0, harmless = 90 }
  name               = "group-refresh-${each.key}"
  availability_zones = ["us-east-1a"]
  min_size           = 0
  max_size           = 20
  launch_template {
    id      = "lt-0a1b2c3d"
    version = var.after ? 2 : 1
  }
  instance_refresh {
    strategy = "Rolling"
    preferences { min_healthy_percentage = each.value }
  }
}

resource "aws_autoscaling_group" "group-suspended" {
  for_each            = { flagged = var.after ? ["Launch"] : [], harmless = var.after ? ["AZRebalance"] : [] }
  name                = "group-suspended-${each.key}"
  availability_zones  = ["us-east-1a"]
  min_size            = 0
  max_size            = 20
  suspended_processes = each.value
  launch_template { id = "lt-0a1b2c3d" }
}

resource "aws_ecs_service" "service-unbalanced" {
  for_each        = { flagged = !var.after, harmless = var.after }
  name            = "service-unbalanced-${each.key}"
  cluster         = "shop"
  task_definition = "app:7"
  dynamic "load_balancer" {
    for_each = each.value ? [1] : []
    content {
      container_name   = "app"
      container_port   = 80
      target_group_arn = "arn:aws:elasticloadbalancing:us-east-1:111111111111:targetgroup/app/1"
    }
  }
}

resource "aws_ecs_service" "service-deploys-cold" {
  for_each                           = { flagged = var.after ? 0 : 100, harmless = var.after ? 50 : 100 }
  name                               = "service-deploys-cold-${each.key}"
  cluster                            = "shop"
  task_definition                    = "app:7"
  deployment_minimum_healthy_percent = each.value
}

resource "aws_eks_cluster" "cluster-upgrade" {
  for_each = { flagged = var.after ? "1.33" : "1.32" }
  name     = "cluster-upgrade-${each.key}"
  role_arn = "arn:aws:iam::111111111111:role/app"
  version  = each.value
  vpc_config { subnet_ids = ["subnet-1", "subnet-2"] }
}

resource "aws_eks_cluster" "cluster-upgrade__harmless" {
  for_each = { flagged = var.after ? 1 : 1 }
  name     = "cluster-upgrade-harmless-${each.key}"
  role_arn = "arn:aws:iam::111111111111:role/app"
  tags     = { Team = var.after ? "b" : "a" }
  vpc_config { subnet_ids = ["subnet-1", "subnet-2"] }
}

resource "aws_eks_cluster" "cluster-skips-version" {
  for_each = { flagged = var.after ? "1.33" : "1.31" }
  name     = "cluster-skips-version-${each.key}"
  role_arn = "arn:aws:iam::111111111111:role/app"
  version  = each.value
  vpc_config { subnet_ids = ["subnet-1", "subnet-2"] }
}

resource "aws_eks_cluster" "cluster-skips-version__harmless" {
  for_each = { flagged = var.after ? 1 : 1 }
  name     = "cluster-skips-version-harmless-${each.key}"
  role_arn = "arn:aws:iam::111111111111:role/app"
  tags     = { Team = var.after ? "b" : "a" }
  vpc_config { subnet_ids = ["subnet-1", "subnet-2"] }
}

resource "aws_eks_cluster" "cluster-downgrade" {
  for_each = { flagged = var.after ? "1.31" : "1.33" }
  name     = "cluster-downgrade-${each.key}"
  role_arn = "arn:aws:iam::111111111111:role/app"
  version  = each.value
  vpc_config { subnet_ids = ["subnet-1", "subnet-2"] }
}

resource "aws_eks_cluster" "cluster-downgrade__harmless" {
  for_each = { flagged = var.after ? 1 : 1 }
  name     = "cluster-downgrade-harmless-${each.key}"
  role_arn = "arn:aws:iam::111111111111:role/app"
  tags     = { Team = var.after ? "b" : "a" }
  vpc_config { subnet_ids = ["subnet-1", "subnet-2"] }
}

resource "aws_eks_cluster" "cluster-login-mode" {
  for_each = {
    flagged  = var.after ? "API" : "API_AND_CONFIG_MAP"
    harmless = var.after ? "API_AND_CONFIG_MAP" : "CONFIG_MAP"
  }
  name     = "cluster-login-mode-${each.key}"
  role_arn = "arn:aws:iam::111111111111:role/app"
  vpc_config { subnet_ids = ["subnet-1", "subnet-2"] }
  access_config { authentication_mode = each.value }
}

resource "aws_eks_cluster" "cluster-login-step" {
  for_each = {
    flagged  = var.after ? "API" : "CONFIG_MAP"
    harmless = var.after ? "API_AND_CONFIG_MAP" : "CONFIG_MAP"
  }
  name     = "cluster-login-step-${each.key}"
  role_arn = "arn:aws:iam::111111111111:role/app"
  vpc_config { subnet_ids = ["subnet-1", "subnet-2"] }
  access_config { authentication_mode = each.value }
}

resource "aws_eks_cluster" "cluster-public" {
  for_each = {
    flagged  = var.after ? ["0.0.0.0/0"] : ["203.0.113.0/24"]
    harmless = var.after ? ["203.0.113.0/24"] : ["0.0.0.0/0"]
  }
  name     = "cluster-public-${each.key}"
  role_arn = "arn:aws:iam::111111111111:role/app"
  vpc_config {
    subnet_ids              = ["subnet-1", "subnet-2"]
    endpoint_private_access = true
    public_access_cidrs     = each.value
  }
}

resource "aws_eks_cluster" "cluster-public__endpoint" {
  for_each = { flagged = var.after }
  name     = "cluster-public-endpoint-${each.key}"
  role_arn = "arn:aws:iam::111111111111:role/app"
  vpc_config {
    subnet_ids              = ["subnet-1", "subnet-2"]
    endpoint_private_access = true
    endpoint_public_access  = each.value
  }
}

resource "aws_eks_cluster" "cluster-endpoint-closed" {
  for_each = { flagged = !var.after }
  name     = "cluster-endpoint-closed-${each.key}"
  role_arn = "arn:aws:iam::111111111111:role/app"
  vpc_config {
    subnet_ids              = ["subnet-1", "subnet-2"]
    endpoint_private_access = true
    endpoint_public_access  = each.value
  }
}

resource "aws_eks_cluster" "cluster-endpoint-closed__harmless" {
  for_each = { flagged = var.after ? 1 : 1 }
  name     = "cluster-endpoint-closed-harmless-${each.key}"
  role_arn = "arn:aws:iam::111111111111:role/app"
  tags     = { Team = var.after ? "b" : "a" }
  vpc_config { subnet_ids = ["subnet-1", "subnet-2"] }
}

resource "aws_eks_cluster" "cluster-logs" {
  for_each = {
    flagged  = var.after ? [] : ["api", "audit"]
    harmless = var.after ? ["audit"] : ["audit", "scheduler"]
  }
  name                      = "cluster-logs-${each.key}"
  role_arn                  = "arn:aws:iam::111111111111:role/app"
  enabled_cluster_log_types = each.value
  vpc_config { subnet_ids = ["subnet-1", "subnet-2"] }
}

resource "aws_eks_node_group" "nodes-upgraded" {
  for_each        = { flagged = var.after ? "1.33" : "1.32" }
  cluster_name    = "shop"
  node_group_name = "nodes-upgraded-${each.key}"
  node_role_arn   = "arn:aws:iam::111111111111:role/app"
  subnet_ids      = ["subnet-1"]
  version         = each.value
  scaling_config {
    min_size     = 0
    max_size     = 20
    desired_size = 3
  }
}

resource "aws_eks_node_group" "nodes-upgraded__harmless" {
  for_each        = { flagged = var.after ? 1 : 1 }
  cluster_name    = "shop"
  node_group_name = "nodes-upgraded-harmless-${each.key}"
  node_role_arn   = "arn:aws:iam::111111111111:role/app"
  subnet_ids      = ["subnet-1"]
  tags            = { Team = var.after ? "b" : "a" }
  scaling_config {
    min_size     = 0
    max_size     = 20
    desired_size = 3
  }
}

resource "aws_eks_node_group" "nodes-rolled" {
  for_each        = { flagged = var.after ? "1.33.3-20250801" : "1.33.0-20250704" }
  cluster_name    = "shop"
  node_group_name = "nodes-rolled-${each.key}"
  node_role_arn   = "arn:aws:iam::111111111111:role/app"
  subnet_ids      = ["subnet-1"]
  release_version = each.value
  scaling_config {
    min_size     = 0
    max_size     = 20
    desired_size = 3
  }
}

resource "aws_eks_node_group" "nodes-rolled__harmless" {
  for_each        = { flagged = var.after ? 1 : 1 }
  cluster_name    = "shop"
  node_group_name = "nodes-rolled-harmless-${each.key}"
  node_role_arn   = "arn:aws:iam::111111111111:role/app"
  subnet_ids      = ["subnet-1"]
  tags            = { Team = var.after ? "b" : "a" }
  scaling_config {
    min_size     = 0
    max_size     = 20
    desired_size = 3
  }
}

resource "aws_eks_node_group" "nodes-forced" {
  for_each             = { flagged = true, harmless = false }
  cluster_name         = "shop"
  node_group_name      = "nodes-forced-${each.key}"
  node_role_arn        = "arn:aws:iam::111111111111:role/app"
  subnet_ids           = ["subnet-1"]
  force_update_version = each.value
  release_version      = var.after ? "1.33.3-20250801" : "1.33.0-20250704"
  scaling_config {
    min_size     = 0
    max_size     = 20
    desired_size = 3
  }
}

resource "aws_eks_node_group" "nodes-evict" {
  for_each        = { flagged = "NO_EXECUTE", harmless = "NO_SCHEDULE" }
  cluster_name    = "shop"
  node_group_name = "nodes-evict-${each.key}"
  node_role_arn   = "arn:aws:iam::111111111111:role/app"
  subnet_ids      = ["subnet-1"]
  scaling_config {
    min_size     = 0
    max_size     = 20
    desired_size = 3
  }
  dynamic "taint" {
    for_each = var.after ? [1] : []
    content {
      key    = "dedicated"
      effect = each.value
    }
  }
}

resource "aws_eks_addon" "addon-overwrite" {
  for_each                    = { flagged = "OVERWRITE", harmless = "PRESERVE" }
  cluster_name                = each.key
  addon_name                  = "coredns"
  resolve_conflicts_on_update = each.value
  addon_version               = var.after ? "v1.11.4-eksbuild.2" : "v1.11.3-eksbuild.1"
}

resource "aws_eks_cluster" "cluster-deleted" {
  for_each = toset(var.after ? ["harmless"] : ["harmless", "deleted"])
  name     = "cluster-deleted-${each.key}"
  role_arn = "arn:aws:iam::111111111111:role/app"
  tags     = { Team = var.after ? "b" : "a" }
  vpc_config { subnet_ids = ["subnet-1", "subnet-2"] }
}

resource "aws_ecs_service" "service-deleted" {
  for_each        = toset(var.after ? ["harmless"] : ["harmless", "deleted"])
  name            = "service-deleted-${each.key}"
  cluster         = "shop"
  task_definition = "app:7"
  desired_count   = 2
  tags            = { Team = var.after ? "b" : "a" }
}

resource "aws_lambda_function" "function-throttled" {
  for_each                       = { flagged = var.after ? 0 : 10, harmless = var.after ? -1 : 10 }
  function_name                  = "function-throttled-${each.key}"
  role                           = "arn:aws:iam::111111111111:role/app"
  package_type                   = "Image"
  image_uri                      = "example.com/app:1"
  reserved_concurrent_executions = each.value
}

resource "aws_lambda_function_url" "function-public" {
  for_each           = { flagged = var.after ? "NONE" : "AWS_IAM", harmless = var.after ? "AWS_IAM" : "NONE" }
  function_name      = "function-public-${each.key}"
  authorization_type = each.value
}

resource "aws_lambda_permission" "function-permission-replaced" {
  for_each      = { flagged = var.after ? "orders" : "sns" }
  function_name = "function-permission-replaced-${each.key}"
  action        = "lambda:InvokeFunction"
  principal     = "sns.amazonaws.com"
  source_arn    = "arn:aws:sns:us-east-1:111111111111:orders"
  statement_id  = each.value
}

resource "aws_lambda_permission" "function-permission-replaced__harmless" {
  for_each      = var.after ? { new = "sns" } : {}
  function_name = "function-permission-replaced-harmless-${each.key}"
  action        = "lambda:InvokeFunction"
  principal     = "sns.amazonaws.com"
  source_arn    = "arn:aws:sns:us-east-1:111111111111:orders"
  statement_id  = each.value
}

resource "aws_lambda_event_source_mapping" "trigger-disabled" {
  for_each         = { flagged = !var.after, harmless = var.after }
  function_name    = "trigger-disabled-${each.key}"
  event_source_arn = "arn:aws:sqs:us-east-1:111111111111:orders"
  enabled          = each.value
}

resource "aws_cloudwatch_event_rule" "trigger-disabled__rule" {
  for_each            = { flagged = var.after ? "DISABLED" : "ENABLED", harmless = var.after ? "ENABLED" : "DISABLED" }
  name                = "trigger-disabled-rule-${each.key}"
  schedule_expression = "rate(1 hour)"
  state               = each.value
}

resource "aws_cloudwatch_event_rule" "trigger-disabled__flag" {
  for_each            = { flagged = !var.after, harmless = var.after }
  name                = "trigger-disabled-flag-${each.key}"
  schedule_expression = "rate(1 hour)"
  is_enabled          = each.value
}

resource "aws_cloudwatch_event_rule" "trigger-disabled__harmless" {
  for_each            = { flagged = !var.after }
  name                = "trigger-disabled-harmless-${each.key}"
  schedule_expression = "rate(1 hour)"
  is_enabled          = each.value ? true : null
  state               = each.value ? null : "ENABLED"
  tags                = { Team = var.after ? "b" : "a" }
}

resource "aws_athena_workgroup" "work-refused" {
  for_each = { flagged = var.after ? "DISABLED" : "ENABLED", harmless = var.after ? "ENABLED" : "DISABLED" }
  name     = "work-refused-${each.key}"
  state    = each.value
}

resource "aws_kinesis_analytics_application" "replication-stopped" {
  for_each          = { flagged = !var.after, harmless = var.after }
  name              = "replication-stopped-${each.key}"
  start_application = each.value
}
