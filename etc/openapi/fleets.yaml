fleets:
  paths:
    /v1/fleets:
      get:
        <<: *reader
        tags: [fleets]
        operationId: listFleets
        summary: List the fleets
        parameters: *paged
        responses:
          '200':
            description: A page of them
            content:
              application/json:
                schema:
                  type: object
                  required: [fleets]
                  properties:
                    fleets:
                      type: array
                      items: {type: object, required: [name], properties: {name: *name, policy: *name, updated: *time}}
                    next: *next
          default: *problem
    /v1/fleets/{name}:
      parameters: [&byFleet {<<: *byName, example: hall}]
      get:
        <<: *reader
        tags: [fleets]
        operationId: getFleet
        summary: A fleet, with its map among its walls
        responses:
          '200': &fleet
            description: The fleet, with every setting spelt out
            content: {application/json: {schema: {$ref: '#/components/schemas/Fleet'}}}
          default: *problem
      put:
        <<: *admin
        tags: [fleets]
        operationId: putFleet
        summary: Create or replace a fleet
        description: Replacing one keeps its robots and their runs.
        requestBody:
          required: true
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Fleet'}
              example:
                robot: {radius: 0.3, max_speed: 1.5, max_accel: 1.5}
                walls: [[[0, 2], [9, 2]]]
                obstacles: [{position: [4, 0.3], radius: 0.5}]
        responses: {'200': *fleet, '201': *fleet, default: *problem}
      delete:
        <<: *admin
        tags: [fleets]
        operationId: deleteFleet
        summary: Delete a fleet and its robots
        responses: *deleted
    /v1/fleets/{name}/decisions:
      parameters: [*byFleet]
      post:
        <<: *robot
        tags: [fleets]
        operationId: decide
        summary: The next command for a robot, or for each of a batch
        requestBody:
          required: true
          content:
            application/json:
              schema:
                oneOf: [{$ref: '#/components/schemas/State'}, {$ref: '#/components/schemas/Batch'}]
              example:
                robot: r1
                position: [1.2, 0.1]
                velocity: [0.9, 0]
                route: [[0, 0], [20, 0]]
                speed: 1
                obstacles: [{position: [3, 1], radius: 0.25, velocity: [0, -0.8]}]
        responses:
          '200':
            description: A command; or, for a batch, `decisions` in the same order
            content:
              application/json:
                schema:
                  oneOf:
                    - $ref: '#/components/schemas/Command'
                    - type: object
                      required: [decisions]
                      properties: {decisions: {type: array, items: {$ref: '#/components/schemas/Command'}}}
          default: *problem
    /v1/fleets/{name}/robots:
      parameters: [*byFleet]
      get:
        <<: *reader
        tags: [fleets]
        operationId: listRobots
        summary: List a fleet's robots, as they are now
        parameters: *paged
        responses:
          '200':
            description: A page of them
            content:
              application/json:
                schema:
                  type: object
                  required: [robots]
                  properties: {robots: {type: array, items: {$ref: '#/components/schemas/Robot'}}, next: *next}
          default: *problem
    /v1/fleets/{name}/robots/{robot}:
      parameters: [*byFleet, {name: robot, in: path, required: true, schema: *text}]
      get:
        <<: *reader
        tags: [fleets]
        operationId: getRobot
        summary: A robot, as it is now
        responses:
          '200': {description: The robot, content: {application/json: {schema: {$ref: '#/components/schemas/Robot'}}}}
          default: *problem
      delete:
        <<: *robot
        tags: [fleets]
        operationId: deleteRobot
        summary: Remove a robot, which until then stays an obstacle
        responses: *deleted
  components:
    schemas:
      Fleet:
        type: object
        required: [robot]
        properties:
          name: *name
          policy: {<<: *name, default: default}
          period: &period {type: number, default: 0.05, description: Seconds between one robot's requests}
          clock:
            enum: [arrival, shared]
            default: arrival
            description: A state's age is judged by when it arrived, or by its `time`
          <<: &rules
            robot:
              type: object
              required: [radius, max_speed, max_accel]
              properties:
                radius: *number
                max_speed: *number
                max_accel: *number
                drive: {enum: [holonomic, differential], default: holonomic}
                max_turn_rate: {type: number, default: 2}
            shield: {type: boolean, default: true}
            safe_distance: {type: number, default: 0.15, description: Surface to surface}
            sensing_range: {type: number, default: 5}
            latency: {type: number, default: 0, description: From measuring a state until its command acts}
            position_noise: {type: number, default: 0, description: A standard deviation}
          walls: &walls {type: array, maxItems: 65536, items: {<<: *points, minItems: 2, maxItems: 2}}
          obstacles:
            type: array
            maxItems: 65536
            items: {type: object, required: [position, radius], properties: {position: *point, radius: *number}}
          map: {$ref: '#/components/schemas/Map'}
      Map:
        description: More walls, from a ROS map or a Moving AI map
        oneOf:
          - type: object
            required: [yaml, image]
            properties:
              yaml: {type: string, description: The YAML file's text}
              image: {type: string, contentEncoding: base64, description: The PGM file}
          - type: object
            required: [moving_ai, cell]
            properties:
              moving_ai: {type: string, description: The file's text}
              cell: {type: number, description: 'The side of a cell, in metres'}
              origin: *point
      Obstacles:
        type: array
        maxItems: 1024
        description: Discs that are sensed now
        items:
          type: object
          required: [position, radius]
          properties: {position: *point, radius: *number, velocity: *point}
      State:
        type: object
        description: >-
          The task is a `route`, a `goal` or a `reference`. The first two are remembered. With no
          task, the robot is to stand still.
        required: [robot, position]
        properties:
          robot: {type: string, minLength: 1, maxLength: 128}
          time: {type: number, description: Seconds on the robots' clock}
          position: *point
          velocity: *point
          heading: {type: number, description: Required of a differential drive}
          route: {<<: *points, maxItems: 10000}
          goal: *point
          speed: {type: number, description: Of the route's schedule}
          reference: &reference {type: object, required: [position], properties: {position: *point, velocity: *point}}
          obstacles: {$ref: '#/components/schemas/Obstacles'}
          observation: {<<: *numbers, description: For a policy with the `client` layout}
      Batch:
        type: object
        description: States that were measured at one instant
        required: [robots]
        properties:
          time: *number
          robots: {type: array, maxItems: 16384, items: {$ref: '#/components/schemas/State'}}
          obstacles: {$ref: '#/components/schemas/Obstacles'}
        examples:
          - {time: 12.35, robots: [{robot: r1, position: [0, 0], goal: [9, 0]}, {robot: r2, position: [9, 0]}]}
      Command:
        type: object
        required: [robot, velocity, behavior, status, shielded, policy, version, valid_for]
        properties:
          robot: *text
          velocity: *point
          twist: {<<: *numbers, description: A differential drive's forward speed and turn rate}
          valid_for: {type: number, description: The robot must stop if no newer command comes within this}
          policy: *name
          version: *whole
          <<: &outcome
            behavior: *text
            status: &status {enum: [idle, moving, blocked, arrived, stopped]}
            shielded: {type: boolean, description: The shield changed the command}
            reason: {enum: [out_of_order, stale, policy_nan], description: Why it is `stopped`}
            blocked_by:
              type: object
              required: [kind, position]
              properties:
                kind: &objectKind {enum: [wall, obstacle, moving_obstacle, robot]}
                position: *point
                robot: *text
        examples:
          - {robot: r1, velocity: [0.91, -0.07], behavior: pass_right, status: moving, shielded: false,
             policy: default, version: 1, valid_for: 0.15}
      Robot:
        type: object
        required: [robot, position, velocity, seen, silent]
        properties:
          robot: *text
          position: *point
          velocity: *point
          heading: *number
          seen: *time
          silent: {type: boolean, description: It has missed its turn}
          <<: *outcome
          run: *whole
          goal: *point
          delay: {type: number, description: Seconds behind its schedule}
          route: {<<: *points, description: 'The corners that are left, and at most 64'}
