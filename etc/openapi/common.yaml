# The OpenAPI document, in parts. The daemon reads them as one text, so that they share the anchors
# below, and merges what each has under its own first key. The tests hold every reply to it, and
# take a member that is not listed here for a mistake.

anchors:
  - &anyone {security: []}
  - &robot {security: [{bearer: [robot]}, {bearer: [admin]}]}
  - &planner {security: [{bearer: [planner]}, {bearer: [admin]}]}
  - &reader {security: [{bearer: [reader]}, {bearer: [admin]}]}
  - &plannerOrReader {security: [{bearer: [planner]}, {bearer: [reader]}, {bearer: [admin]}]}
  - &admin {security: [{bearer: [admin]}]}

  - &text {type: string}
  - &texts {type: array, items: *text}
  - &whole {type: integer}
  - &number {type: number}
  - &numbers {type: array, items: *number}
  - &rows {type: array, items: *numbers}
  - &flag {type: boolean}
  - &name {type: string, pattern: '^[A-Za-z0-9._-]{1,64}$'}
  - &time {type: number, description: Unix seconds}
  - &point {$ref: '#/components/schemas/Point'}
  - &points {type: array, items: *point}
  - &next {type: [string, integer], description: 'Send it as `after`. The last page has none.'}

  - &byName {name: name, in: path, required: true, schema: *name}
  - &byNumber {name: id, in: path, required: true, schema: {type: integer, minimum: 1}}
  - &after {name: after, in: query, description: The `next` of the page before, schema: *text}
  - &limit {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
  - &paged [*after, *limit]
  - &order {name: order, in: query, schema: {enum: [oldest, newest], default: oldest}}

  - &problem {$ref: '#/components/responses/Problem'}
  - &deleted {'204': {description: Deleted}, default: *problem}
  - &job {description: The job, content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}}
  - &cancelled
    '200': {<<: *job, description: 'It had not ended, and is cancelled'}
    '204': {description: 'It had ended, and is deleted'}
    default: *problem

common:
  openapi: 3.1.0
  info:
    title: motiond
    summary: Decisions for mobile robots, and trajectories and torque feedback for arms
    description: >-
      Units are SI and radians. An unknown key or parameter is refused by name, and a member that is
      null counts as absent. A refused request changes nothing. Replies may gain members in later
      versions. This is no certified safety function.
    license: {name: MIT, identifier: MIT}
  servers: [{url: /}]
  tags:
    - {name: fleets, description: 'Fleets, their robots, and decisions'}
    - {name: history, description: Runs and decisions that are past}
    - {name: policies, description: 'Networks that choose behaviours, and their training'}
    - {name: arms, description: 'Arms, and what they have learned from torque logs'}
    - {name: plans, description: Timed paths}
    - {name: page, description: 'The page, and its plots'}
    - {name: service, description: 'Jobs, tokens, health and this document'}
  components:
    securitySchemes:
      bearer:
        type: http
        scheme: bearer
        description: >-
          Each operation lists the roles that may call it. Until the first token is created, none is
          needed, and only loopback is served.
    responses:
      Problem:
        description: A refusal (RFC 9457)
        content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    schemas:
      Point: {type: array, items: *number, minItems: 2, maxItems: 2, description: 'x and y, in the world frame'}
      Problem:
        type: object
        required: [type, title, status, code, detail]
        properties:
          type: *text
          title: *text
          status: *whole
          code:
            enum: [malformed, unauthorized, forbidden, unknown, wrong_method, conflict, too_large,
                   impossible, internal, no_memory, busy, stopped, not_stored]
          detail: {type: string, description: 'Names the field, joint or place, and the remedy'}
        examples:
          - {type: 'about:blank', title: Bad Request, status: 400, code: malformed,
             detail: 'path.waypoints[1] has 1 elements, and must have 2'}
