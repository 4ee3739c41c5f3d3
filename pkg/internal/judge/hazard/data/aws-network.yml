- id: default-route-deleted
  rule: downtime
  types: [aws_route]
  actions: [delete, replace]
  when: destination_cidr_block | destination_ipv6_cidr_block was 0.0.0.0/0 ::/0
  unless:
    - route_table_id is-gone aws_route_table
    - route_table_id is-new aws_route_table
    - route_table_id recurs destination_cidr_block destination_ipv6_cidr_block
  danger: deletes a default route
  says: Without {it}, the subnets that use its table lose their way out
  revert: undoes
  harmless: Its table goes too, or another route takes its place.
  source: provider schema

- id: default-route-removed
  rule: downtime
  types: [aws_route_table, aws_default_route_table]
  when: route.cidr_block | route.ipv6_cidr_block loses 0.0.0.0/0 ::/0
  danger: deletes a default route
  says: The subnets that use {it} lose their way out at the apply
  revert: undoes
  harmless: The route only gets another target.
  source: provider schema

- id: route-blackhole
  rule: downtime
  types: [aws_ec2_transit_gateway_route]
  actions: [update, replace]
  when: blackhole becomes true
  danger: drops the traffic of a route
  says: The traffic that takes {it} is dropped
  revert: undoes
  harmless: The route leads somewhere.
  source: provider schema

- id: nat-deleted
  rule: downtime
  types: [aws_nat_gateway]
  actions: [delete, replace]
  unless: subnet_id is-gone aws_subnet
  danger: deletes a NAT gateway
  says: Connections through {it} break, and the subnets that still route to it lose their way out
  revert: none
  harmless: Its subnet goes too.
  source: provider schema

- id: link-deleted
  rule: downtime
  types:
    [aws_internet_gateway, aws_internet_gateway_attachment, aws_egress_only_internet_gateway, aws_vpn_gateway,
     aws_vpn_connection, aws_vpc_peering_connection, aws_ec2_transit_gateway, aws_ec2_transit_gateway_vpc_attachment,
     aws_ec2_transit_gateway_peering_attachment, aws_ec2_client_vpn_endpoint, aws_dx_connection,
     aws_dx_gateway_association, aws_dx_private_virtual_interface, aws_dx_transit_virtual_interface,
     aws_networkfirewall_firewall]
  actions: [delete, replace]
  unless:
    - vpc_id is-gone aws_vpc
    - skip_destroy was true
  danger: cuts a link between networks
  says: The traffic that goes through {it} stops at the apply
  revert: none
  harmless: Its VPC goes too.
  source: provider schema

- id: address-released
  rule: irreversible
  types: [aws_eip]
  actions: [delete, replace]
  unless:
    - public_ipv4_pool was /^ipv4pool/
  danger: releases a public address
  says: The address that {it} holds goes back to AWS, and DNS records and allow lists that name it go stale
  note: true
  harmless: It stays.
  source: provider schema

- id: entrance-deleted
  rule: downtime
  types:
    [aws_lb, aws_alb, aws_elb, aws_cloudfront_distribution, aws_globalaccelerator_accelerator, aws_api_gateway_rest_api,
     aws_apigatewayv2_api]
  actions: [delete, replace]
  danger: deletes a service's entry point
  says: Requests to {it} fail from the apply on, and a new one gets another DNS name
  revert: none
  harmless: It stays.
  source: provider schema

- id: listener-deleted
  rule: downtime
  types: [aws_lb_listener, aws_alb_listener]
  actions: [delete]
  unless:
    - load_balancer_arn is-gone aws_lb aws_alb
    - load_balancer_arn recurs port
  danger: deletes a load balancer's listener
  says: Without {it}, the load balancer refuses connections on that port
  revert: undoes
  harmless: The load balancer goes too, or another listener takes the port.
  source: provider schema

- id: listener-port
  rule: downtime
  types: [aws_lb_listener, aws_alb_listener]
  when: port changes and port was >0
  unless: protocol becomes HTTPS TLS
  danger: moves a listener to another port
  says: Clients that use the old port of {it} cannot connect
  revert: undoes
  harmless: It moves from HTTP to HTTPS.
  source: provider schema

- id: plain-http
  rule: safeguard-off
  types: [aws_lb_listener, aws_alb_listener, aws_cloudfront_distribution]
  when:
    - protocol becomes HTTP TCP and protocol was HTTPS
    - default_cache_behavior.viewer_protocol_policy becomes allow-all
    - ordered_cache_behavior.viewer_protocol_policy becomes allow-all and ordered_cache_behavior.path_pattern was set
  danger: lets clients connect without TLS
  says: "{it} serves requests that are not encrypted"
  harmless: HTTPS becomes required.
  source: provider schema

- id: old-tls
  rule: safeguard-off
  types:
    [aws_lb_listener, aws_alb_listener, aws_cloudfront_distribution, aws_api_gateway_domain_name, aws_opensearch_domain,
     aws_elasticsearch_domain]
  when: >-
    ssl_policy | security_policy | viewer_certificate.minimum_protocol_version |
    domain_endpoint_options.tls_security_policy becomes
    /-2016-08$|-2015-05$|-1-0-|-1-1-|FS-2018-06$|^TLS_1_0$|^SSLv3$|^TLSv1$|^TLSv1_2016$|^TLSv1\.1_/ and ssl_policy |
    security_policy | viewer_certificate.minimum_protocol_version | domain_endpoint_options.tls_security_policy was
    set
  danger: allows outdated versions of TLS
  says: "{it} accepts versions of TLS before 1.2 again"
  harmless: The policy gets stricter.
  source: provider schema

- id: balancer-public
  rule: exposure
  types:
    [aws_lb, aws_alb, aws_elb, aws_apprunner_service, aws_api_gateway_rest_api, aws_transfer_server,
     aws_mwaa_environment]
  when:
    - internal becomes false and internal was true
    - >-
      network_configuration.ingress_configuration.is_publicly_accessible becomes true and
      network_configuration.ingress_configuration.is_publicly_accessible was false
    - endpoint_configuration.types leaves PRIVATE
    - endpoint_type becomes PUBLIC
    - webserver_access_mode becomes PUBLIC_ONLY
  danger: puts an internal service on the internet
  says: "{it} was internal, and gets an address on the internet"
  harmless: It becomes internal.
  source: provider schema

- id: api-anonymous
  rule: exposure
  types: [aws_api_gateway_method, aws_apigatewayv2_route, aws_vpclattice_service, aws_vpclattice_service_network]
  when:
    - >-
      authorization | authorization_type | auth_type becomes NONE and authorization | authorization_type | auth_type was
      set
    - api_key_required leaves true and authorization | authorization_type is NONE
  unless:
    - http_method is OPTIONS
    - route_key is /^OPTIONS/
  danger: removes an API's authentication
  says: Whoever can reach {it} can call it without credentials
  harmless: Credentials become required, or it answers only preflight requests.
  source: provider schema

- id: listener-anonymous
  rule: exposure
  types: [aws_lb_listener, aws_alb_listener, aws_lb_listener_rule, aws_alb_listener_rule]
  when:
    - default_action.type | action.type loses authenticate-oidc authenticate-cognito jwt-validation
    - mutual_authentication.mode becomes off and mutual_authentication.mode was verify
  unless: default_action.type | action.type gains authenticate-oidc authenticate-cognito jwt-validation
  danger: removes a load balancer's authentication
  says: "{it} no longer checks who sends a request"
  harmless: Authentication is added.
  source: provider schema

- id: api-throttled
  rule: downtime
  types: [aws_api_gateway_method_settings, aws_apigatewayv2_stage]
  when:
    - settings.throttling_rate_limit becomes 0 and settings.throttling_rate_limit was >0
    - settings.throttling_burst_limit becomes 0 and settings.throttling_burst_limit was >0
    - default_route_settings.throttling_rate_limit becomes 0 and default_route_settings.throttling_rate_limit was >0
    - default_route_settings.throttling_burst_limit becomes 0 and default_route_settings.throttling_burst_limit was >0
  danger: throttles an API to zero
  says: Under {it}, every request is refused with status 429
  revert: undoes
  harmless: The limit stays above zero.
  source: provider schema

- id: endpoint-disabled
  rule: downtime
  types:
    [aws_cloudfront_distribution, aws_cloudfront_distribution_tenant, aws_cloudfront_multitenant_distribution,
     aws_globalaccelerator_accelerator, aws_globalaccelerator_custom_routing_accelerator, aws_lightsail_distribution,
     aws_lightsail_container_service]
  when:
    - enabled | is_enabled leaves true
    - is_disabled becomes true
  danger: switches off a service's entry point
  says: "{it} stops answering requests at the apply"
  revert: undoes
  harmless: It is switched on.
  source: AWS API reference

- id: endpoint-name-removed
  rule: downtime
  types: [aws_cloudfront_distribution]
  when: aliases loses
  danger: takes a domain off a distribution
  says: "{it} stops answering requests for a domain name"
  revert: undoes
  safer: Point the name elsewhere in DNS first.
  harmless: A name is added.
  source: provider schema

- id: content-unsigned
  rule: exposure
  types: [aws_cloudfront_distribution]
  when: >-
    default_cache_behavior.trusted_key_groups | default_cache_behavior.trusted_signers leaves set and
    default_cache_behavior.trusted_key_groups is unset and default_cache_behavior.trusted_signers is unset
  danger: opens private content to the public
  says: "{it} serves its content without a signed URL or cookie"
  harmless: A signature becomes required.
  source: provider schema

- id: firewall-detached
  rule: safeguard-off
  types: [aws_cloudfront_distribution, aws_cloudfront_multitenant_distribution]
  when: web_acl_id leaves set
  danger: detaches a web firewall
  says: Requests reach {it} without passing a web ACL
  harmless: It gets another web ACL.
  source: AWS API reference

- id: firewall-association-deleted
  rule: safeguard-off
  types: [aws_wafv2_web_acl_association, aws_wafregional_web_acl_association]
  actions: [delete]
  unless:
    - resource_arn is-gone aws_lb aws_alb aws_api_gateway_stage aws_cognito_user_pool aws_appsync_graphql_api
    - resource_arn recurs
  danger: detaches a web firewall
  says: Without {it}, requests reach the service without passing a web ACL
  harmless: The service goes too, or gets another web ACL.
  source: provider schema

- id: firewall-allows
  rule: exposure
  types: [aws_wafv2_web_acl]
  when: default_action.block leaves set
  danger: lets a web firewall allow by default
  says: "{it} lets through every request that no rule blocks"
  harmless: It blocks by default.
  source: provider schema

- id: firewall-counts
  rule: safeguard-off
  types: [aws_wafv2_web_acl, aws_wafv2_rule_group]
  when:
    - rule.action.block leaves set and rule.action.count is set
    - rule.override_action.none leaves set and rule.override_action.count is set
  danger: stops a web firewall from blocking
  says: "{it} lets through requests that one of its rules blocks now"
  harmless: A rule starts to block.
  source: provider schema

- id: access-log-off
  rule: safeguard-off
  types:
    [aws_lb, aws_alb, aws_elb, aws_cloudfront_distribution, aws_api_gateway_stage, aws_apigatewayv2_stage,
     aws_ec2_client_vpn_endpoint, aws_mq_broker, aws_opensearch_domain, aws_elasticsearch_domain, aws_s3_bucket]
  when:
    - access_logs.enabled | connection_log_options.enabled | logs.audit leaves true
    - logging_config.bucket | access_log_settings | logging leaves set
    - log_publishing_options.log_type loses AUDIT_LOGS
    - log_publishing_options.enabled becomes false and log_publishing_options.log_type was AUDIT_LOGS
  danger: switches off an access log
  says: "{it} no longer records who uses it"
  harmless: The log is switched on.
  source: provider schema

- id: vpc-dns-off
  rule: downtime
  types: [aws_vpc, aws_default_vpc, aws_vpc_endpoint]
  when: enable_dns_support | private_dns_enabled becomes false and enable_dns_support | private_dns_enabled was true
  danger: switches off name resolution in a VPC
  says: The private names that {it} provides stop resolving at the apply
  revert: undoes
  harmless: Name resolution is switched on.
  source: provider schema

- id: domain-name-servers
  rule: downtime
  types: [aws_route53domains_registered_domain, aws_route53domains_domain]
  when: name_server.name loses
  danger: moves a domain to other name servers
  says: "{it} is answered by other name servers, and any record that they lack stops resolving"
  revert: none
  safer: Check that the new zone has every record first.
  harmless: A name server is added.
  source: AWS API reference

- id: domain-unguarded
  rule: safeguard-off
  types: [aws_route53domains_registered_domain, aws_route53domains_domain]
  when: auto_renew | transfer_lock leaves true
  danger: lets a domain lapse or be transferred
  says: "{it} can be lost, by expiry or by a transfer"
  harmless: The renewal or the lock is switched on.
  source: provider manual

- id: dnssec-off
  rule: downtime
  types: [aws_route53_hosted_zone_dnssec]
  when: signing_status becomes NOT_SIGNING
  danger: stops a zone's DNSSEC signing
  says: With {it}, validating resolvers reject the zone for as long as its parent has a DS record
  revert: undoes
  safer: Remove the parent zone's DS record first, and wait for its TTL.
  harmless: Signing is switched on.
  source: provider schema

- id: dnssec-deleted
  rule: downtime
  types: [aws_route53_hosted_zone_dnssec]
  actions: [delete]
  when: signing_status was SIGNING
  unless: hosted_zone_id is-gone aws_route53_zone
  danger: stops a zone's DNSSEC signing
  says: Without {it}, validating resolvers reject the zone for as long as its parent has a DS record
  revert: undoes
  safer: Remove the parent zone's DS record first, and wait for its TTL.
  harmless: The zone was not signed, or goes too.
  source: provider schema

- id: mail-stopped
  rule: downtime
  types: [aws_ses_configuration_set, aws_sesv2_configuration_set]
  when: >-
    sending_enabled | sending_options.sending_enabled becomes false and sending_enabled |
    sending_options.sending_enabled was true
  danger: stops outgoing mail
  says: Mail that is sent with {it} is refused
  revert: undoes
  harmless: Sending is switched on.
  source: provider schema

- id: mail-rules-deleted
  rule: downtime
  types: [aws_ses_active_receipt_rule_set]
  actions: [delete]
  danger: stops incoming mail
  says: Without {it}, SES receives no mail in this region
  revert: undoes
  harmless: It names another rule set.
  source: AWS API reference

- id: egress-closed
  rule: downtime
  types: [aws_security_group]
  when: egress becomes blank
  danger: closes all outbound traffic
  says: What is in {it} can open no connection any more, unless another of its groups allows that
  revert: undoes
  safer: Keep a rule for each destination that is needed.
  harmless: An outbound rule stays.
  source: provider manual

- id: firewall-blocks-all
  rule: downtime
  types: [aws_wafv2_web_acl]
  when: default_action.allow leaves set and default_action.block is set
  unless:
    - rule.action.allow is set
    - rule_json is filled
    - rule.statement.rule_group_reference_statement is set
  danger: lets a web firewall block by default
  says: "{it} blocks every request that no rule allows, and lists no rule that allows one"
  revert: undoes
  safer: Add the rules that allow the wanted requests first, unless other resources hold them.
  note: true
  harmless: A rule allows the wanted requests.
  source: provider schema

- id: transfer-protocol
  rule: downtime
  types: [aws_transfer_server]
  when: protocols loses SFTP FTPS AS2
  danger: drops a protocol of a file server
  says: Clients of {it} that use a dropped protocol cannot connect from the apply on
  revert: undoes
  harmless: A protocol is added, or plain FTP goes.
  source: provider schema

- id: api-key-only
  rule: exposure
  types: [aws_appsync_graphql_api]
  when: authentication_type becomes API_KEY and authentication_type was set
  danger: takes the login off an API
  says: Whoever has an API key of {it} can call it without signing in
  safer: Keep the sign-in, and add `API_KEY` as a further mode for the public fields.
  harmless: Callers must sign in.
  source: provider schema
