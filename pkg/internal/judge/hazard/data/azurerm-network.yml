- id: default-route-deleted
  rule: downtime
  types: [azurerm_route]
  actions: [delete]
  when: address_prefix was 0.0.0.0/0 ::/0 and next_hop_type was not None
  unless:
    - address_prefix recurs route_table_name resource_group_name
    - route_table_name is-gone azurerm_route_table
  danger: deletes a default route
  says: Without {it}, outbound traffic leaves its path at the apply and falls back to Azure's own routes
  revert: undoes
  harmless: Another route takes its place, or its table goes too.
  source: provider schema

- id: default-route-lost
  rule: downtime
  types: [azurerm_route_table]
  when: route.address_prefix loses 0.0.0.0/0 ::/0
  danger: deletes a default route
  says: Outbound traffic under {it} leaves its path at the apply and falls back to Azure's own routes
  revert: undoes
  harmless: A default route stays.
  source: provider schema

- id: route-drops
  rule: downtime
  types: [azurerm_route, azurerm_route_table]
  when: next_hop_type | route.next_hop_type becomes None and next_hop_type | route.next_hop_type was set
  danger: drops a route's traffic
  says: Traffic that {it} used to forward is dropped from the apply on
  revert: undoes
  harmless: The route gets a next hop.
  source: provider schema

- id: route-table-detached
  rule: downtime
  types: [azurerm_subnet_route_table_association]
  actions: [delete]
  unless: &subnetGoes
    - subnet_id is-gone azurerm_subnet
    - subnet_id recurs
  danger: takes a subnet's routes away
  says: Without {it}, the subnet loses its own routes at the apply
  revert: undoes
  harmless: The subnet goes too, or gets another table.
  source: provider schema

- id: nat-detached
  rule: downtime
  types: [azurerm_subnet_nat_gateway_association]
  actions: [delete]
  unless: *subnetGoes
  danger: cuts a subnet off from its NAT gateway
  says: Without {it}, the subnet's outbound connections drop, and new ones fail or come from another address
  revert: undoes
  harmless: The subnet goes too, or gets another gateway.
  source: provider schema

- id: gateway-deleted
  rule: downtime
  types:
    - azurerm_nat_gateway
    - azurerm_firewall
    - azurerm_virtual_network_gateway
    - azurerm_virtual_network_gateway_connection
    - azurerm_vpn_gateway
    - azurerm_vpn_gateway_connection
    - azurerm_point_to_site_vpn_gateway
    - azurerm_express_route_circuit
    - azurerm_express_route_circuit_peering
    - azurerm_express_route_gateway
    - azurerm_express_route_connection
    - azurerm_virtual_hub
    - azurerm_virtual_hub_connection
  actions: [delete, replace]
  danger: cuts a network path
  says: The traffic that passes through {it} is cut off at the apply
  revert: none
  safer: Move the traffic to another path first.
  harmless: The gateway is added.
  source: provider schema

- id: peering-deleted
  rule: downtime
  types: [azurerm_virtual_network_peering]
  actions: [delete]
  unless:
    - virtual_network_name | remote_virtual_network_id is-gone azurerm_virtual_network
    - remote_virtual_network_id recurs virtual_network_name
  danger: disconnects two networks
  says: Without {it}, the two networks lose their direct connection at the apply
  revert: none
  harmless: One of the networks goes too.
  source: provider schema

- id: peering-closed
  rule: downtime
  types: [azurerm_virtual_network_peering]
  when: allow_virtual_network_access | allow_forwarded_traffic | allow_gateway_transit | use_remote_gateways leaves true
  danger: stops traffic over a peering
  says: Some of the traffic that crosses {it} is dropped from the apply on
  revert: undoes
  harmless: More traffic is allowed.
  source: provider manual

- id: entry-deleted
  rule: downtime
  types:
    - azurerm_lb
    - azurerm_application_gateway
    - azurerm_application_load_balancer
    - azurerm_frontdoor
    - azurerm_cdn_frontdoor_profile
    - azurerm_cdn_frontdoor_endpoint
    - azurerm_cdn_endpoint
    - azurerm_traffic_manager_profile
    - azurerm_api_management
  actions: [delete, replace]
  danger: deletes a service's entry point
  says: Clients that connect through {it} are cut off at the apply
  revert: none
  safer: Point the clients elsewhere first, and wait for their DNS caches to expire.
  harmless: The load balancer is added.
  source: provider schema

- id: listener-deleted
  rule: downtime
  types: [azurerm_lb_rule]
  actions: [delete]
  unless:
    - loadbalancer_id is-gone azurerm_lb
    - frontend_port recurs loadbalancer_id protocol
  danger: closes a load balancer's port
  says: Without {it}, the load balancer stops forwarding that port at the apply
  revert: undoes
  harmless: Another rule takes the port, or the load balancer goes too.
  source: provider schema

- id: private-endpoint-deleted
  rule: downtime
  types: [azurerm_private_endpoint]
  actions: [delete]
  unless: subnet_id is-gone azurerm_subnet
  danger: removes a private endpoint
  says: Clients that reach the service through {it} are cut off at the apply
  revert: none
  harmless: Its subnet goes too.
  source: provider schema

- id: dns-link-deleted
  rule: downtime
  types: [azurerm_private_dns_zone_virtual_network_link]
  actions: [delete]
  unless:
    - virtual_network_id is-gone azurerm_virtual_network
    - private_dns_zone_name is-gone azurerm_private_dns_zone
    - virtual_network_id recurs private_dns_zone_name
  danger: unlinks a private DNS zone
  says: Without {it}, the network no longer resolves the zone's private names
  revert: undoes
  harmless: The network or the zone goes too.
  source: provider schema

- id: endpoint-disabled
  rule: downtime
  types:
    - azurerm_cdn_frontdoor_endpoint
    - azurerm_cdn_frontdoor_route
    - azurerm_cdn_frontdoor_origin
    - azurerm_frontdoor
    - azurerm_traffic_manager_profile
    - azurerm_traffic_manager_azure_endpoint
    - azurerm_traffic_manager_external_endpoint
    - azurerm_traffic_manager_nested_endpoint
    - azurerm_private_dns_resolver_forwarding_rule
    - azurerm_iothub_route
  when:
    - enabled | load_balancer_enabled leaves true
    - profile_status leaves Enabled
  danger: disables an endpoint or a route
  says: No more traffic is sent through {it}
  revert: undoes
  harmless: It is enabled.
  source: provider manual

- id: waf-off
  rule: safeguard-off
  types:
    - azurerm_web_application_firewall_policy
    - azurerm_cdn_frontdoor_firewall_policy
    - azurerm_frontdoor_firewall_policy
    - azurerm_application_gateway
  when:
    - >-
      enabled | policy_settings.enabled | waf_configuration.enabled leaves true and enabled | policy_settings.enabled |
      waf_configuration.enabled is false
    - >-
      mode | policy_settings.mode | waf_configuration.firewall_mode becomes Detection and mode | policy_settings.mode |
      waf_configuration.firewall_mode was Prevention
    - firewall_policy_id | waf_configuration leaves filled and firewall_policy_id | waf_configuration is not filled
  danger: stops a web application firewall from blocking
  says: "{it} no longer blocks the requests that its firewall rules match"
  harmless: The firewall goes from detection to prevention, or moves into a policy.
  source: provider manual

- id: waf-detached
  rule: safeguard-off
  types: [azurerm_cdn_frontdoor_security_policy]
  actions: [delete]
  unless: cdn_frontdoor_profile_id is-gone azurerm_cdn_frontdoor_profile
  danger: detaches a web application firewall
  says: Without {it}, requests to its domains no longer pass its firewall policy
  harmless: The profile goes too.
  source: provider schema

- id: threat-blocking
  rule: safeguard-off
  types: [azurerm_firewall, azurerm_firewall_policy]
  when: threat_intel_mode | threat_intelligence_mode | intrusion_detection.mode falls Off Alert Deny
  default: "Off"
  danger: weakens a firewall's threat protection
  says: "{it} no longer blocks, or no longer reports, traffic that is known to be malicious"
  harmless: The mode gets stricter.
  source: provider manual

- id: ddos-protection
  rule: safeguard-off
  types: [azurerm_virtual_network, azurerm_public_ip]
  when:
    - ddos_protection_plan.enable leaves true
    - ddos_protection_mode becomes Disabled
  danger: switches off DDoS protection
  says: "{it} is left with only Azure's basic defence against floods of traffic"
  harmless: The protection is switched on.
  source: provider manual

- id: security-group-detached
  rule: safeguard-off
  types: [azurerm_subnet_network_security_group_association, azurerm_network_interface_security_group_association]
  actions: [delete]
  unless:
    - subnet_id | network_interface_id is-gone azurerm_subnet azurerm_network_interface
    - subnet_id was set and subnet_id recurs
    - network_interface_id was set and network_interface_id recurs
  danger: detaches a network security group
  says: Without {it}, the group's rules no longer allow or deny any traffic there
  harmless: The subnet or interface goes too, or gets another group.
  source: provider schema
