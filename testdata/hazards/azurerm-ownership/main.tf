variable "after" { type = bool }

resource "azurerm_virtual_network" "beside_inline" {
  name                = "hub"
  location            = "westeurope"
  resource_group_name = "shop"
  address_space       = ["10.0.0.0/16"]
  subnet {
    name             = "a"
    address_prefixes = ["10.0.1.0/24"]
  }
}

resource "azurerm_subnet" "separate" {
  count                = var.after ? 1 : 0
  name                 = "b"
  resource_group_name  = "shop"
  virtual_network_name = "hub"
  address_prefixes     = ["10.0.2.0/24"]
}

resource "azurerm_subnet" "harmless_other_group" {
  count                = var.after ? 1 : 0
  name                 = "b"
  resource_group_name  = "staging"
  virtual_network_name = "hub"
  address_prefixes     = ["10.0.2.0/24"]
}

resource "azurerm_network_security_group" "new_with_both" {
  count               = var.after ? 1 : 0
  name                = "web"
  location            = "westeurope"
  resource_group_name = "shop"
  security_rule {
    name                       = "telnet"
    priority                   = 200
    direction                  = "Inbound"
    access                     = "Deny"
    protocol                   = "Tcp"
    source_port_range          = "*"
    destination_port_range     = "23"
    source_address_prefix      = "*"
    destination_address_prefix = "*"
  }
}

resource "azurerm_network_security_rule" "separate" {
  count                       = var.after ? 1 : 0
  name                        = "more"
  resource_group_name         = "shop"
  network_security_group_name = azurerm_network_security_group.new_with_both[0].name
  priority                    = 210
  direction                   = "Inbound"
  access                      = "Deny"
  protocol                    = "Tcp"
  source_port_range           = "*"
  destination_port_range      = "23"
  source_address_prefix       = "*"
  destination_address_prefix  = "*"
}

resource "azurerm_route_table" "beside_bare" {
  name                = "bare"
  location            = "westeurope"
  resource_group_name = "shop"
}

resource "azurerm_route" "harmless_only_form" {
  count               = var.after ? 1 : 0
  name                = "local"
  resource_group_name = "shop"
  route_table_name    = "bare"
  address_prefix      = "10.1.0.0/16"
  next_hop_type       = "VnetLocal"
}

resource "azurerm_resource_group_template_deployment" "complete" {
  count               = var.after ? 1 : 0
  name                = "complete"
  resource_group_name = "shop"
  deployment_mode     = "Complete"
  template_content    = jsonencode({ resources = [] })
}

resource "azurerm_resource_group_template_deployment" "harmless_incremental" {
  count               = var.after ? 1 : 0
  name                = "incremental"
  resource_group_name = "shop"
  deployment_mode     = "Incremental"
  template_content    = jsonencode({ resources = [] })
}

resource "azurerm_resource_group" "beside_new" {
  count    = var.after ? 1 : 0
  name     = "fresh"
  location = "westeurope"
}

resource "azurerm_resource_group_template_deployment" "harmless_new_group" {
  count               = var.after ? 1 : 0
  name                = "fresh"
  resource_group_name = azurerm_resource_group.beside_new[0].name
  deployment_mode     = "Complete"
  template_content    = jsonencode({ resources = [] })
}

resource "azurerm_resource_group_template_deployment" "deleted" {
  count               = var.after ? 0 : 1
  name                = "old"
  resource_group_name = "legacy"
  deployment_mode     = "Incremental"
  template_content    = jsonencode({ resources = [] })
}

resource "azurerm_virtual_machine" "data_disk" {
  count                            = var.after ? 0 : 1
  name                             = "db"
  location                         = "westeurope"
  resource_group_name              = "shop"
  vm_size                          = "Standard_B2s"
  network_interface_ids            = []
  delete_data_disks_on_termination = true
  storage_os_disk {
    name          = "os"
    create_option = "FromImage"
  }
  storage_data_disk {
    name          = "data"
    create_option = "Empty"
    lun           = 0
    disk_size_gb  = 100
  }
}

resource "azurerm_virtual_machine" "harmless_disk_stays" {
  count                            = var.after ? 0 : 1
  name                             = "files"
  location                         = "westeurope"
  resource_group_name              = "shop"
  vm_size                          = "Standard_B2s"
  network_interface_ids            = []
  delete_data_disks_on_termination = false
  storage_os_disk {
    name          = "os"
    create_option = "FromImage"
  }
  storage_data_disk {
    name          = "data"
    create_option = "Empty"
    lun           = 0
    disk_size_gb  = 100
  }
}
