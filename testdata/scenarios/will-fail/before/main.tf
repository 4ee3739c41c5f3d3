resource "aws_db_instance" "orders" {
  identifier                  = "orders"
  engine                      = "postgres"
  instance_class              = "db.t3.medium"
  allocated_storage           = 200
  username                    = "app"
  manage_master_user_password = true
}

# A near miss: the limit for autoscaling may fall.
resource "aws_db_instance" "reports" {
  identifier                  = "reports"
  engine                      = "postgres"
  instance_class              = "db.t3.medium"
  allocated_storage           = 100
  max_allocated_storage       = 500
  username                    = "app"
  manage_master_user_password = true
}

resource "aws_eks_cluster" "shop" {
  name     = "shop"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  version  = "1.31"

  vpc_config {
    subnet_ids = ["subnet-0a1b2c3d", "subnet-1a2b3c4d"]
  }
}

# A near miss: a volume may grow.
resource "aws_ebs_volume" "uploads" {
  availability_zone = "us-east-1a"
  size              = 100
}
