variable "after" { type = bool }

locals {
  side         = var.after ? 1 : 0
  subscription = "/subscriptions/00000000-0000-0000-0000-000000000001"
  group        = "${local.subscription}/resourceGroups/shop"
}

resource "azurerm_role_assignment" "named" {
  for_each = {
    contributor        = [["Contributor", local.group], ["Contributor", local.subscription]]
    access             = [["Reader", local.group], ["User Access Administrator", local.group]]
    harmless_group     = [["Reader", local.group], ["Contributor", local.group]]
    harmless_narrowing = [["Owner", local.subscription], ["Owner", local.group]]
  }
  principal_id         = uuidv5("dns", each.key)
  role_definition_name = each.value[local.side][0]
  scope                = each.value[local.side][1]
}

resource "azurerm_role_assignment" "by_id" {
  count              = local.side
  principal_id       = "00000000-0000-0000-0000-000000000002"
  role_definition_id = "${local.subscription}/providers/Microsoft.Authorization/roleDefinitions/8e3af657-a8ff-443c-a75c-2fe8c4bcb635"
  scope              = local.subscription
}

resource "azurerm_role_definition" "custom" {
  for_each = { everything = "*", harmless = "*/read" }
  name     = each.key
  scope    = local.subscription
  permissions {
    actions = [var.after ? each.value : "Microsoft.Compute/virtualMachines/read"]
  }
}

resource "azurerm_network_security_group" "inline" {
  for_each            = { rdp = ["443", "3380-3390"], harmless = ["80", "443"] }
  name                = each.key
  resource_group_name = "shop"
  location            = "westeurope"
  security_rule {
    name                       = "in"
    priority                   = 100
    direction                  = "Inbound"
    access                     = "Allow"
    protocol                   = "*"
    source_address_prefix      = "*"
    source_port_range          = "*"
    destination_address_prefix = "*"
    destination_port_ranges    = var.after ? each.value : ["443"]
  }
}

resource "azurerm_network_security_rule" "new" {
  for_each = var.after ? {
    internet          = ["Inbound", "Allow", "Internet"]
    harmless_outbound = ["Outbound", "Allow", "*"]
    harmless_deny     = ["Inbound", "Deny", "*"]
    harmless_network  = ["Inbound", "Allow", "VirtualNetwork"]
  } : {}
  name                        = each.key
  resource_group_name         = "shop"
  network_security_group_name = "separate"
  priority                    = 200
  direction                   = each.value[0]
  access                      = each.value[1]
  protocol                    = "Tcp"
  source_address_prefix       = each.value[2]
  source_port_range           = "*"
  destination_address_prefix  = "*"
  destination_port_range      = "*"
}

resource "azurerm_mssql_firewall_rule" "range" {
  for_each         = { internet = ["0.0.0.0", "255.255.255.255"], azure = ["0.0.0.0", "0.0.0.0"], harmless = ["203.0.113.0", "203.0.113.255"] }
  name             = each.key
  server_id        = "${local.group}/providers/Microsoft.Sql/servers/${each.key}"
  start_ip_address = var.after ? each.value[0] : "203.0.113.7"
  end_ip_address   = var.after ? each.value[1] : "203.0.113.7"
}
