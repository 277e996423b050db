history:
  paths:
    /v1/runs:
      get:
        <<: *reader
        tags: [history]
        operationId: listRuns
        summary: List runs, without their routes
        parameters:
          - *after
          - *limit
          - *order
          - &ofFleet {name: fleet, in: query, schema: *name}
          - &ofRobot {name: robot, in: query, schema: *text}
          - {name: outcome, in: query, schema: &runOutcome {enum: [running, arrived, replaced, removed]}}
        responses:
          '200':
            description: A page of them
            content:
              application/json:
                schema:
                  type: object
                  required: [runs]
                  properties: {runs: {type: array, items: {$ref: '#/components/schemas/Run'}}, next: *next}
          default: *problem
    /v1/runs/{id}:
      parameters: [*byNumber]
      get:
        <<: *reader
        tags: [history]
        operationId: getRun
        summary: A run, with its route
        responses:
          '200': {description: The run, content: {application/json: {schema: {$ref: '#/components/schemas/Run'}}}}
          default: *problem
    /v1/decisions:
      get:
        <<: *reader
        tags: [history]
        operationId: listDecisions
        summary: List logged decisions
        description: Without `run`, a page may be short or empty and still have a `next`.
        parameters:
          - *after
          - *limit
          - *order
          - {name: run, in: query, schema: *whole}
          - *ofFleet
          - *ofRobot
          - {name: status, in: query, schema: *status}
          - &since {name: since, in: query, description: 'Inclusive, as Unix seconds or UTC', schema: *text,
                    example: '2027-01-04T14:03:00'}
          - {<<: *since, name: until}
        responses:
          '200':
            description: A page of them
            content:
              application/json:
                schema:
                  type: object
                  required: [decisions]
                  properties: {decisions: {type: array, items: {$ref: '#/components/schemas/Decision'}}, next: *next}
          default: *problem
    /v1/decisions/{id}:
      parameters: [*byNumber]
      get:
        <<: *reader
        tags: [history]
        operationId: getDecision
        summary: A logged decision
        responses:
          '200': {description: The decision, content: {application/json: {schema: {$ref: '#/components/schemas/Decision'}}}}
          default: *problem
  components:
    schemas:
      Run:
        type: object
        description: A robot on a route, or on its way to a goal
        required: [id, fleet, robot, task, started, outcome]
        properties:
          id: *whole
          fleet: *name
          robot: *text
          task: {enum: [route, goal]}
          started: *time
          ended: *time
          outcome: *runOutcome
          speed: {type: number, description: Of its schedule; absent for the robot's greatest}
          delay: {type: number, description: Seconds behind that schedule}
          least_clearance: *number
          switches: {type: integer, description: Changes of behaviour}
          shield_interventions: *whole
          policy: *name
          version: *whole
          route: *points
        examples:
          - {id: 12, fleet: hall, robot: r1, task: goal, started: 1799071380.1, outcome: running, delay: 0.4,
             switches: 2, shield_interventions: 0, policy: default, version: 1}
      Decision:
        type: object
        required: [id, received, fleet, robot, x, y, behavior, command_vx, command_vy, status, shielded]
        properties:
          id: *whole
          received: *time
          fleet: *name
          robot: *text
          run: *whole
          time: {type: number, description: 'The state''s own, on the robots'' clock'}
          x: *number
          y: *number
          vx: *number
          vy: *number
          heading: *number
          tracking_error: {type: number, description: 'From the route''s leg, or from the reference'}
          behavior: *text
          command_vx: *number
          command_vy: *number
          command_turn_rate: *number
          status: *status
          reason: {type: string, description: 'Why it is `stopped`; or the kind of what has it `blocked`'}
          blocking_robot: *text
          shielded: *flag
          clearance: {type: number, description: 'To the nearest object, surface to surface'}
          nearest: *objectKind
          nearest_robot: *text
          nearest_x: *number
          nearest_y: *number
          policy: *name
          version: *whole
