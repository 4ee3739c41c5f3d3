- id: default-route-deleted
  rule: downtime
  types: [google_compute_route]
  actions: [delete]
  when: dest_range is 0.0.0.0/0 ::/0
  unless:
    - dest_range recurs network
    - deletion_policy is ABANDON
  danger: deletes a default route
  says: Without {it}, what took this route loses its way out of the network
  revert: undoes
  harmless: The route is a narrow one, or another takes its place.
  source: provider schema

- id: nat-deleted
  rule: downtime
  types: [google_compute_router_nat]
  actions: [delete]
  unless:
    - router recurs region
    - deletion_policy is ABANDON
  danger: deletes a NAT gateway
  says: Without {it}, machines that have no public address cannot reach the internet
  revert: undoes
  harmless: The router has another gateway.
  source: provider schema

- id: nat-narrowed
  rule: downtime
  types: [google_compute_router_nat]
  when:
    - >-
      source_subnetwork_ip_ranges_to_nat falls LIST_OF_SUBNETWORKS ALL_SUBNETWORKS_ALL_PRIMARY_IP_RANGES
      ALL_SUBNETWORKS_ALL_IP_RANGES
    - subnetwork.name loses and subnetwork falls and source_subnetwork_ip_ranges_to_nat is LIST_OF_SUBNETWORKS
  danger: takes subnets off a NAT gateway
  says: The ranges that {it} no longer covers lose their way to the internet
  revert: undoes
  harmless: The gateway covers more.
  source: provider schema

- id: entry-deleted
  rule: downtime
  types: [google_compute_forwarding_rule, google_compute_global_forwarding_rule]
  actions: [delete]
  unless:
    - deletion_policy is ABANDON
    - ip_address recurs port_range and ip_address is set
  danger: deletes a load balancer's entry
  says: The address and port of {it} stop answering
  revert: none
  harmless: Another rule takes the same address and port.
  source: provider schema

- id: link-deleted
  rule: downtime
  types:
    - google_compute_network_peering
    - google_compute_vpn_tunnel
    - google_compute_interconnect_attachment
    - google_service_networking_connection
    - google_vpc_access_connector
    - google_compute_shared_vpc_service_project
  actions: [delete]
  unless:
    - deletion_policy is ABANDON
    - peer_network recurs network and peer_network is set
  danger: cuts a link between networks
  says: Traffic that crosses {it} stops, unless it has another way
  revert: none
  harmless: The link is only updated, or abandoned.
  source: provider schema

- id: address-released
  rule: irreversible
  types: [google_compute_address, google_compute_global_address]
  actions: [delete, replace]
  unless:
    - address_type is INTERNAL
    - deletion_policy is ABANDON
  danger: releases a public address
  says: The address of {it} goes back to Google, and DNS records and allow lists that name it go stale
  harmless: The address is internal.
  source: provider schema

- id: bgp-session-off
  rule: downtime
  types: [google_compute_router_peer, google_compute_interconnect_attachment]
  when: enable | admin_enabled leaves true
  danger: shuts down a link between networks
  says: >-
    {it} is shut down, and the routes over it are withdrawn
  revert: undoes
  harmless: The link is switched on.
  source: provider schema

- id: private-access-off
  rule: downtime
  types: [google_compute_subnetwork]
  when: private_ip_google_access leaves true
  danger: cuts a subnet off from Google's APIs
  says: Machines in {it} with no public address and no NAT lose Google's APIs
  revert: undoes
  harmless: Private access is switched on.
  source: provider schema

- id: subnet-grows
  rule: irreversible
  types: [google_compute_subnetwork]
  when: ip_cidr_range changes
  danger: widens a subnet for good
  says: The range of {it} grows, and going back would replace the subnet
  note: true
  harmless: The range stays.
  source: provider source

- id: allow-rule-disabled
  rule: downtime
  types: [google_compute_firewall]
  when: disabled becomes true and allow is set
  unless: source_ranges is 0.0.0.0/0 ::/0 and allow.ports is 22 3389
  danger: disables a firewall's allow rule
  says: The traffic that only {it} lets through is dropped
  revert: undoes
  harmless: The rule is enabled, or it opened a login port to everyone.
  source: provider schema

- id: backends-gone
  rule: downtime
  types: [google_compute_backend_service, google_compute_region_backend_service]
  when: backend leaves set
  danger: takes away a load balancer's backends
  says: >-
    {it} has no backend left to send requests to
  revert: undoes
  harmless: A backend stays.
  source: provider schema

- id: armor-detached
  rule: safeguard-off
  types: [google_compute_backend_service, google_compute_region_backend_service, google_compute_backend_bucket]
  when: security_policy | edge_security_policy leaves set
  danger: detaches Cloud Armor
  says: Requests reach {it} without passing its security policy
  harmless: A policy is attached.
  source: provider schema

- id: armor-preview
  rule: safeguard-off
  types:
    - google_compute_security_policy
    - google_compute_security_policy_rule
    - google_compute_region_security_policy_rule
  when:
    - preview becomes true and action is not allow
    - rule.preview becomes true and rule.action is not allow and rule.action was set
  unless: rule rises
  danger: stops enforcing a Cloud Armor rule
  says: A rule of {it} only logs the requests that it used to stop
  harmless: The rule is enforced.
  source: provider schema

- id: armor-allows-all
  rule: exposure
  types:
    - google_compute_security_policy
    - google_compute_security_policy_rule
    - google_compute_region_security_policy_rule
  when:
    - >-
      rule.action becomes allow and rule.action was /^deny/ and rule.priority is 2147483647 and rule.priority was
      2147483647
    - action becomes allow and action was /^deny/ and priority is 2147483647
  danger: lets everyone through Cloud Armor
  says: >-
    {it} now allows every request that no other rule denies
  harmless: The default becomes a denial.
  source: provider schema

- id: weaker-tls
  rule: safeguard-off
  types: [google_compute_ssl_policy, google_compute_region_ssl_policy]
  when: min_tls_version becomes TLS_1_0 TLS_1_1 and min_tls_version was TLS_1_2 TLS_1_3
  default: TLS_1_0
  danger: allows outdated TLS
  says: >-
    {it} accepts versions of TLS below 1.2
  harmless: The lowest version rises.
  source: provider schema

- id: network-logs-off
  rule: safeguard-off
  types: [google_compute_subnetwork, google_compute_firewall]
  when: log_config leaves set
  danger: switches off a network's logs
  says: The traffic of {it} is no longer logged
  harmless: Logging is switched on.
  source: provider schema

- id: request-logs-off
  rule: safeguard-off
  types:
    - google_compute_backend_service
    - google_compute_region_backend_service
    - google_dns_managed_zone
    - google_dns_policy
    - google_storage_bucket
  when:
    - log_config.enable | cloud_logging_config.enable_logging | enable_logging leaves true
    - logging.log_bucket leaves set
  danger: switches off request logs
  says: The requests to {it} are no longer logged
  harmless: Logging is switched on.
  source: provider schema

- id: dnssec-off
  rule: downtime
  types: [google_dns_managed_zone]
  when: dnssec_config.state leaves on transfer
  danger: switches off DNSSEC
  says: >-
    {it} is no longer signed, and validating resolvers reject its names while the registrar has its DS record
  revert: none
  safer: Remove the DS record first, and wait for its TTL.
  harmless: Signing is switched on.
  source: provider schema

- id: zone-loses-network
  rule: downtime
  types: [google_dns_managed_zone]
  when: private_visibility_config.networks.network_url loses and private_visibility_config.networks falls
  danger: hides a zone from a network
  says: The names in {it} stop resolving in a network
  revert: undoes
  harmless: A network is added.
  source: provider schema

- id: armor-denies-all
  rule: downtime
  types: [google_compute_security_policy]
  when: rule.action loses allow and rule.action is /^deny/ and rule.priority is 2147483647
  danger: lets a web firewall block by default
  says: "{it} denies by default, and lists no rule that allows a request"
  revert: undoes
  safer: Add the rules that allow the wanted requests first, unless other resources hold them.
  note: true
  harmless: A rule allows the wanted requests.
  source: provider schema
