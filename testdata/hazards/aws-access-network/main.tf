variable "after" { type = bool }

locals {
  side = var.after ? 1 : 0
}

resource "aws_security_group" "inline" {
  for_each = {
    ssh                = [["tcp", 22, 22, ["10.0.0.0/8"]], ["tcp", 22, 22, ["0.0.0.0/0"]]]
    halves             = [["tcp", 5432, 5432, ["10.0.0.0/8"]], ["tcp", 5432, 5432, ["0.0.0.0/1", "128.0.0.0/1"]]]
    range              = [["tcp", 443, 443, ["0.0.0.0/0"]], ["tcp", 80, 443, ["0.0.0.0/0"]]]
    harmless_web       = [["tcp", 443, 443, ["10.0.0.0/8"]], ["tcp", 443, 443, ["0.0.0.0/0"]]]
    harmless_office    = [["tcp", 22, 22, ["10.1.0.0/16"]], ["tcp", 22, 22, ["10.0.0.0/8", "203.0.113.0/24"]]]
    harmless_joined    = [["tcp", 22, 22, ["0.0.0.0/1", "128.0.0.0/1"]], ["6", 22, 22, ["0.0.0.0/0"]]]
    harmless_narrowing = [["-1", 0, 0, ["0.0.0.0/0"]], ["tcp", 22, 22, ["0.0.0.0/0"]]]
  }
  name = each.key
  ingress {
    protocol    = each.value[local.side][0]
    from_port   = each.value[local.side][1]
    to_port     = each.value[local.side][2]
    cidr_blocks = each.value[local.side][3]
  }
}

resource "aws_security_group_rule" "ipv6" {
  for_each          = var.after ? { open = "ingress", harmless = "egress" } : {}
  security_group_id = "sg-${each.value}"
  type              = each.value
  protocol          = "-1"
  from_port         = 0
  to_port           = 0
  ipv6_cidr_blocks  = ["::/0"]
}

resource "aws_vpc_security_group_ingress_rule" "harmless_ping" {
  count             = local.side
  security_group_id = "sg-ping"
  ip_protocol       = "icmp"
  from_port         = -1
  to_port           = -1
  cidr_ipv4         = "0.0.0.0/0"
}

# The rule moves out of a group that is also replaced.
resource "aws_security_group" "harmless_moved" {
  name = var.after ? "bastion-2" : "bastion"
  dynamic "ingress" {
    for_each = var.after ? [] : [22]
    content {
      protocol    = "tcp"
      from_port   = 22
      to_port     = 22
      cidr_blocks = ["0.0.0.0/0"]
    }
  }
}

resource "aws_vpc_security_group_ingress_rule" "harmless_moved" {
  count             = local.side
  security_group_id = aws_security_group.harmless_moved.id
  ip_protocol       = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_ipv4         = "0.0.0.0/0"
}

resource "aws_vpc_security_group_ingress_rule" "harmless_peer" {
  count                        = local.side
  security_group_id            = "sg-database"
  referenced_security_group_id = aws_security_group.harmless_moved.id
  ip_protocol                  = "-1"
}

resource "aws_network_acl_rule" "new" {
  for_each       = var.after ? { rdp = [3389, 3389], harmless_replies = [1024, 65535] } : {}
  network_acl_id = "acl-${each.key}"
  rule_number    = 100
  rule_action    = "allow"
  protocol       = "tcp"
  cidr_block     = "0.0.0.0/0"
  from_port      = each.value[0]
  to_port        = each.value[1]
}

resource "aws_network_acl" "denial_lost" {
  vpc_id = "vpc-1a2b"
  dynamic "ingress" {
    for_each = var.after ? { 100 = ["allow", 0, 1023] } : { 90 = ["deny", 22, 22], 100 = ["allow", 0, 1023] }
    content {
      rule_no    = ingress.key
      action     = ingress.value[0]
      protocol   = "tcp"
      cidr_block = "0.0.0.0/0"
      from_port  = ingress.value[1]
      to_port    = ingress.value[2]
    }
  }
}

resource "aws_lightsail_instance_public_ports" "new" {
  for_each      = var.after ? { mysql = 3306, harmless = 443 } : {}
  instance_name = each.key
  port_info {
    protocol  = "tcp"
    from_port = each.value
    to_port   = each.value
  }
}
