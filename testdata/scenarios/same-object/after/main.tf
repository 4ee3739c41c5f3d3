resource "aws_iam_role" "service" {
  name               = "app"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
}

import {
  to = aws_iam_role.service
  id = "app"
}

resource "aws_iam_user" "ci" {
  name = "deploy"
}

import {
  to = aws_iam_user.ci
  id = "deploy"
}

removed {
  from = aws_iam_user.deploy

  lifecycle {
    destroy = false
  }
}

resource "terraform_data" "bystander" {
  count = 10
}
