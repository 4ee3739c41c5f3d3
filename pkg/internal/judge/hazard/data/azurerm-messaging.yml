- id: event-retention
  rule: data-expiry
  types: [azurerm_eventhub, azurerm_iothub, azurerm_eventgrid_namespace_topic]
  when: >-
    message_retention | retention_description.retention_time_in_hours | event_hub_retention_in_days |
    event_retention_in_days falls and message_retention | retention_description.retention_time_in_hours |
    event_hub_retention_in_days | event_retention_in_days is >0
  forever: [-1]
  danger: shortens how long events are kept
  says: The older events in {it} are deleted, whether or not they have been read
  safer: Check first that every consumer has caught up.
  harmless: Events are kept longer.
  source: provider manual

- id: partitions-grow
  rule: irreversible
  types: [azurerm_eventhub]
  when: partition_count rises
  danger: adds partitions for good
  says: "{it} can never have fewer partitions again, and its keys move between them"
  safer: Check that the namespace is Premium or Dedicated, as the apply fails in any other.
  harmless: The event hub is new.
  source: provider source

- id: partitions-shrink
  rule: will-fail
  types: [azurerm_eventhub]
  when: partition_count falls
  danger: removes partitions, which Azure refuses
  says: The apply fails at {it}, because its partitions cannot be reduced
  harmless: The event hub is new.
  source: provider source

- id: message-ttl
  rule: data-expiry
  types: &entities [azurerm_servicebus_queue, azurerm_servicebus_topic, azurerm_servicebus_subscription]
  when: default_message_ttl falls
  unless: dead_lettering_on_message_expiration is true
  forever: &never [P10675199DT2H48M5.4775807S, unset]
  danger: expires messages sooner
  says: Messages in {it} that are not read in time are dropped sooner
  harmless: Messages live longer, or expired ones go to the dead-letter queue.
  source: provider manual

- id: idle-deletion
  rule: data-expiry
  types: *entities
  when: auto_delete_on_idle falls
  forever: *never
  danger: deletes a queue or topic when it is idle
  says: Azure deletes {it}, with its messages, once it has been idle for that long
  harmless: It is new, or may be idle for longer.
  source: provider manual

- id: dead-letters-off
  rule: safeguard-off
  types:
    - azurerm_servicebus_queue
    - azurerm_servicebus_subscription
    - azurerm_eventgrid_event_subscription
    - azurerm_eventgrid_system_topic_event_subscription
  when:
    - dead_lettering_on_message_expiration leaves true
    - storage_blob_dead_letter_destination leaves set
  danger: drops undelivered messages
  says: "{it} drops the messages that expire undelivered, where it used to set them aside"
  harmless: Dead-lettering is switched on.
  source: provider manual

- id: capture-off
  rule: safeguard-off
  types: [azurerm_eventhub]
  when: capture_description.enabled leaves true
  danger: stops archiving events
  says: The events of {it} are no longer copied to storage, and are gone when they expire
  harmless: Capture is switched on.
  source: provider manual

- id: messaging-disabled
  rule: downtime
  types: [azurerm_servicebus_queue, azurerm_servicebus_topic, azurerm_servicebus_subscription, azurerm_eventhub]
  when: status leaves Active and status is /Disabled$/
  danger: disables a queue or topic
  says: "{it} refuses its senders, its receivers or both from the apply on"
  revert: undoes
  harmless: It becomes active.
  source: provider manual

- id: trigger-stopped
  rule: downtime
  types:
    - azurerm_data_factory_trigger_schedule
    - azurerm_data_factory_trigger_blob_event
    - azurerm_data_factory_trigger_custom_event
    - azurerm_data_factory_trigger_tumbling_window
  when: activated leaves true
  danger: stops a pipeline's trigger
  says: "{it} no longer starts its pipelines"
  revert: undoes
  harmless: The trigger is activated.
  source: provider manual
