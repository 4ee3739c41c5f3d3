variable "after" { type = bool }

locals {
  group = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop/providers"
}

resource "azurerm_eventhub" "event-retention" {
  for_each = var.after ? { risky = 1, harmless = 7 } : { risky = 7, harmless = 1 }

  name              = "shop1${each.key}"
  namespace_id      = "${local.group}/Microsoft.EventHub/namespaces/shop"
  partition_count   = 2
  message_retention = each.value
}

resource "azurerm_eventhub" "partitions-grow" {
  for_each = var.after ? { risky = 8, harmless = 8 } : { risky = 2 }

  name              = "shop2${each.key}"
  namespace_id      = "${local.group}/Microsoft.EventHub/namespaces/shop"
  message_retention = 1
  partition_count   = each.value
}

resource "azurerm_eventhub" "partitions-shrink" {
  for_each = var.after ? { risky = 2, harmless = 2 } : { risky = 8 }

  name              = "shop3${each.key}"
  namespace_id      = "${local.group}/Microsoft.EventHub/namespaces/shop"
  message_retention = 1
  partition_count   = each.value
}

resource "azurerm_servicebus_queue" "message-ttl" {
  for_each = var.after ? { risky = "PT5M", harmless = "P14D", harmless2 = "PT5M" } : { risky = "P14D", harmless = "PT5M", harmless2 = "P14D" }

  name                                 = "shop4${each.key}"
  namespace_id                         = "${local.group}/Microsoft.ServiceBus/namespaces/shop"
  dead_lettering_on_message_expiration = each.key == "harmless2"
  default_message_ttl                  = each.value
}

resource "azurerm_servicebus_topic" "idle-deletion" {
  for_each = var.after ? { risky = "PT1H", harmless = "P7D" } : { risky = null, harmless = "PT1H" }

  name                = "shop5${each.key}"
  namespace_id        = "${local.group}/Microsoft.ServiceBus/namespaces/shop"
  auto_delete_on_idle = each.value
}

resource "azurerm_servicebus_queue" "dead-letters-off" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                                 = "shop6${each.key}"
  namespace_id                         = "${local.group}/Microsoft.ServiceBus/namespaces/shop"
  dead_lettering_on_message_expiration = each.value
}

resource "azurerm_eventhub" "capture-off" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name              = "shop7${each.key}"
  namespace_id      = "${local.group}/Microsoft.EventHub/namespaces/shop"
  partition_count   = 2
  message_retention = 1
  capture_description {
    enabled  = each.value
    encoding = "Avro"
    destination {
      name                = "EventHubArchive.AzureBlockBlob"
      archive_name_format = "{Namespace}/{EventHub}/{PartitionId}/{Year}/{Month}/{Day}/{Hour}/{Minute}/{Second}"
      blob_container_name = "events"
      storage_account_id  = "${local.group}/Microsoft.Storage/storageAccounts/shop"
    }
  }
}

resource "azurerm_servicebus_queue" "messaging-disabled" {
  for_each = var.after ? { risky = "SendDisabled", harmless = "Active" } : { risky = "Active", harmless = "SendDisabled" }

  name         = "shop8${each.key}"
  namespace_id = "${local.group}/Microsoft.ServiceBus/namespaces/shop"
  status       = each.value
}

resource "azurerm_data_factory_trigger_schedule" "trigger-stopped" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name            = "shop9${each.key}"
  data_factory_id = "${local.group}/Microsoft.DataFactory/factories/shop"
  pipeline_name   = "load"
  activated       = each.value
}
