- id: selector-changed
  rule: downtime
  types: [kubernetes_service, kubernetes_service_v1]
  when:
    - spec.selector changes and spec.selector gains
    - spec.selector leaves set and spec.type is not ExternalName
  danger: points a service at other pods
  says: >-
    {it} sends its traffic to whatever matches the new selector, which may be nothing
  revert: undoes
  safer: Check that ready pods carry the new labels.
  harmless: The selector only loses a label.
  source: provider manual

- id: service-port-closed
  rule: downtime
  types: [kubernetes_service, kubernetes_service_v1]
  when: spec.port.port loses
  danger: closes a service's port
  says: Clients that use the old port of {it} are cut off
  revert: undoes
  safer: Serve both ports until the clients have moved.
  harmless: A port is added.
  source: provider schema

- id: service-public
  rule: exposure
  types: [kubernetes_service, kubernetes_service_v1, kubernetes_manifest]
  actions: [update, replace]
  when:
    - spec.type | manifest.spec.type becomes LoadBalancer
    - spec.load_balancer_source_ranges leaves set and spec.type is LoadBalancer
    - >-
      spec.load_balancer_source_ranges gains /\/0$/ and spec.load_balancer_source_ranges was set and spec.type is
      LoadBalancer
    - >-
      metadata.annotations leaves
      /(load-balancer-(type|scheme)=internal$|(load-balancer-internal|internal-load-balancer)=(true|0))/ and spec.type
      is LoadBalancer
  unless:
    - >-
      metadata.annotations | manifest.metadata.annotations is
      /(load-balancer-(type|scheme)=internal$|(load-balancer-internal|internal-load-balancer)=(true|0))/
    - spec.load_balancer_source_ranges is set and spec.load_balancer_source_ranges is not /\/0$/
    - manifest.spec.loadBalancerSourceRanges is set and manifest.spec.loadBalancerSourceRanges is not /\/0$/
  danger: opens a service to the internet
  says: >-
    {it} gets traffic from any address, through a load balancer that is not marked as internal
  safer: Mark the load balancer as internal, or set `load_balancer_source_ranges`.
  harmless: The load balancer is internal, or limited to some ranges.
  source: provider manual

- id: service-public-database
  rule: exposure
  types: [kubernetes_service, kubernetes_service_v1]
  actions: [create]
  when: spec.type is LoadBalancer and spec.port.port is 22 1433 2379 3306 3389 5432 6379 9200 11211 27017
  unless:
    - >-
      metadata.annotations is
      /(load-balancer-(type|scheme)=internal$|(load-balancer-internal|internal-load-balancer)=(true|0))/
    - spec.load_balancer_source_ranges is set and spec.load_balancer_source_ranges is not /\/0$/
  danger: opens a database or login port to the internet
  says: >-
    {it} offers a database or login port to any address, through a load balancer that is not marked as internal
  safer: Mark the load balancer as internal, or set `load_balancer_source_ranges`.
  harmless: The port is another, or the load balancer is internal.
  source: provider schema

- id: load-balancer-gone
  rule: downtime
  types: [kubernetes_service, kubernetes_service_v1]
  when: spec.type leaves LoadBalancer
  danger: removes a service's load balancer
  says: >-
    {it} loses its load balancer and that address, which cuts off clients outside the cluster
  revert: none
  harmless: The load balancer stays.
  source: provider schema

- id: service-deleted
  rule: downtime
  types: [kubernetes_service, kubernetes_service_v1, kubernetes_ingress, kubernetes_ingress_v1]
  actions: [delete]
  danger: removes the way to a workload
  says: Requests that go through {it} fail
  revert: none
  harmless: It is only updated.
  source: provider schema

- id: ingress-host-gone
  rule: downtime
  types: [kubernetes_ingress, kubernetes_ingress_v1]
  when: spec.rule.host loses
  danger: stops serving a host
  says: >-
    {it} no longer routes the requests for a host
  revert: undoes
  harmless: A host is added.
  source: provider schema

- id: ingress-tls-off
  rule: safeguard-off
  types: [kubernetes_ingress, kubernetes_ingress_v1]
  when: spec.tls leaves set
  unless: metadata.annotations is /certificate-arn=|managed-certificates=|pre-shared-cert=/
  danger: takes TLS off an ingress
  says: >-
    {it} no longer serves its hosts with their certificate
  harmless: TLS is added, or an annotation names the certificate.
  source: provider schema

- id: ingress-open
  rule: exposure
  types: [kubernetes_ingress, kubernetes_ingress_v1]
  when:
    - metadata.annotations leaves /\/(whitelist-source-range|allowlist-source-range|inbound-cidrs)=/
    - metadata.annotations leaves /\/auth-(url|type)=/
    - >-
      metadata.annotations gains /\/(whitelist-source-range|allowlist-source-range|inbound-cidrs)=.*\/0\b/ and
      metadata.annotations was /(source-range|inbound-cidrs)=/
    - metadata.annotations gains alb.ingress.kubernetes.io/scheme=internet-facing
  danger: lifts a limit on who reaches an ingress
  says: >-
    {it} takes requests from callers that it kept out before
  harmless: A limit is added.
  source: provider schema

- id: default-deny
  rule: downtime
  types: [kubernetes_network_policy, kubernetes_network_policy_v1]
  actions: [create]
  when:
    - spec.policy_types is Ingress and spec.ingress is unset
    - spec.policy_types is Egress and spec.egress is unset
  unless:
    - metadata.namespace is-new kubernetes_namespace kubernetes_namespace_v1
    - metadata.namespace recurs
  danger: blocks the traffic of running pods
  says: >-
    {it} allows nothing in a direction, so the pods that it selects lose that traffic unless another policy allows it
  revert: undoes
  safer: Add the policies that allow the needed traffic in the same change.
  harmless: The namespace is new, or has other policies.
  source: provider manual

- id: first-policy
  rule: downtime
  types: [kubernetes_network_policy, kubernetes_network_policy_v1]
  actions: [create]
  unless:
    - metadata.namespace is-new kubernetes_namespace kubernetes_namespace_v1
    - metadata.namespace recurs
  danger: limits the traffic of running pods
  says: If {it} is the first policy for its pods, they lose the traffic that it does not list
  revert: undoes
  note: true
  harmless: The namespace is new, or has other policies.
  source: provider manual

- id: policy-rules-gone
  rule: downtime
  types: [kubernetes_network_policy, kubernetes_network_policy_v1]
  when:
    - spec.ingress leaves set and spec.policy_types is Ingress
    - spec.egress leaves set and spec.policy_types is Egress
    - spec.policy_types gains Egress and spec.egress is unset
  danger: blocks the traffic of running pods
  says: >-
    {it} now allows nothing in a direction, so its pods lose that traffic unless another policy allows it
  revert: undoes
  harmless: A rule stays.
  source: provider schema

- id: policy-opened
  rule: exposure
  types: [kubernetes_network_policy, kubernetes_network_policy_v1]
  when:
    - spec.ingress.from leaves set
    - spec.ingress becomes set and spec.ingress.from | spec.ingress.ports is not set
    - spec.ingress.from.ip_block.cidr gains /\/0$/
    - spec.policy_types loses Ingress
  unless:
    - spec.ingress.ports.port is 80 443
    - spec.ingress falls and spec.policy_types is Ingress
  danger: opens pods to any source
  says: >-
    {it} no longer limits who can reach its pods
  harmless: The sources get fewer, or the port is a web site's.
  source: provider schema

- id: last-policy-deleted
  rule: exposure
  types: [kubernetes_network_policy, kubernetes_network_policy_v1]
  actions: [delete]
  unless:
    - metadata.namespace is-gone kubernetes_namespace kubernetes_namespace_v1
    - metadata.namespace recurs
  danger: removes a namespace's last network policy
  says: Without {it}, its pods allow all traffic again, unless a policy from elsewhere selects them
  harmless: The namespace has other policies, or goes too.
  source: provider manual
