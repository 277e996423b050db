policies:
  paths:
    /v1/policies:
      get:
        <<: *reader
        tags: [policies]
        operationId: listPolicies
        summary: List the stored policies, each with its active version
        parameters: *paged
        responses:
          '200':
            description: A page of them
            content:
              application/json:
                schema:
                  type: object
                  required: [policies]
                  properties:
                    policies:
                      type: array
                      items: {type: object, required: [name, version], properties: {name: *name, version: *whole}}
                    next: *next
          default: *problem
    /v1/policies/{name}:
      parameters: [*byName]
      get:
        <<: *reader
        tags: [policies]
        operationId: getPolicy
        summary: A policy's active version
        responses: &oneVersion
          '200': &version
            description: The version
            content: {application/json: {schema: {$ref: '#/components/schemas/PolicyVersion'}}}
          default: *problem
      delete:
        <<: *admin
        tags: [policies]
        operationId: deletePolicy
        summary: Delete a policy that no fleet uses, with all its versions
        responses: *deleted
    /v1/policies/{name}/active:
      parameters: [*byName]
      get:
        <<: *reader
        tags: [policies]
        operationId: getActiveVersion
        summary: A policy's active version
        responses: *oneVersion
      put:
        <<: *admin
        tags: [policies]
        operationId: activateVersion
        summary: Swap or roll back, between two decisions
        requestBody:
          required: true
          content:
            application/json:
              schema: {type: object, required: [version], properties: {version: *whole}}
              example: {version: 2}
        responses: *oneVersion
    /v1/policies/{name}/evaluate:
      parameters: [*byName]
      post:
        <<: *reader
        tags: [policies]
        operationId: evaluatePolicy
        summary: The active version's scores for some observations
        requestBody:
          required: true
          content:
            application/json:
              schema: {type: object, required: [observations], properties: {observations: {<<: *rows, maxItems: 10000}}}
              example: {observations: [[0, 1, 0, 0, 2, 0, 0, 1]]}
        responses:
          '200':
            description: A score that is not finite is null, and so is the action that it spoils.
            content:
              application/json:
                schema:
                  type: object
                  required: [version, q, actions]
                  properties:
                    version: *whole
                    q: {type: array, items: {type: array, items: {type: [number, 'null']}}}
                    actions: {type: array, items: {type: [integer, 'null']}}
                example: {version: 1, q: [[0.12, -0.4]], actions: [0]}
          default: *problem
    /v1/policies/{name}/versions:
      parameters: [*byName]
      get:
        <<: *reader
        tags: [policies]
        operationId: listVersions
        summary: List a policy's versions
        parameters: *paged
        responses:
          '200':
            description: A page of them
            content:
              application/json:
                schema:
                  type: object
                  required: [versions]
                  properties: {versions: {type: array, items: {$ref: '#/components/schemas/PolicyVersion'}}, next: *next}
          default: *problem
      post:
        <<: *admin
        tags: [policies]
        operationId: uploadVersion
        summary: Store an ONNX file as a new version
        description: A name's first version becomes active. The parameters override the file's metadata.
        parameters:
          - {name: behaviors, in: query, description: 'One for each output, with commas between', schema: *text,
             example: 'move>avoid,avoid>move'}
          - {name: observation, in: query, schema: &layout {enum: [warehouse, position, client]}}
        requestBody: {required: true, content: {application/octet-stream: {}}}
        responses: {'201': *version, default: *problem}
    /v1/policies/{name}/versions/{version}:
      parameters: &byVersion [*byName, {<<: *byNumber, name: version}]
      get:
        <<: *reader
        tags: [policies]
        operationId: getVersion
        summary: A version
        responses: *oneVersion
    /v1/policies/{name}/versions/{version}/onnx:
      parameters: *byVersion
      get:
        <<: *reader
        tags: [policies]
        operationId: getOnnx
        summary: A version's file
        responses:
          '200': {description: As it was stored, content: {application/octet-stream: {}}}
          default: *problem
    /v1/trainings:
      get:
        <<: *reader
        tags: [policies]
        operationId: listTrainings
        summary: List the trainings
        parameters: *paged
        responses:
          '200':
            description: A page of them
            content:
              application/json:
                schema:
                  type: object
                  required: [trainings]
                  properties: {trainings: {type: array, items: {$ref: '#/components/schemas/Job'}}, next: *next}
          default: *problem
      post:
        <<: *admin
        tags: [policies]
        operationId: train
        summary: Train a new version of a policy
        requestBody:
          required: true
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Recipe', required: [policy]}
              example: {policy: ours, preset: warehouse, seed: 1}
        responses: {'202': *job, default: *problem}
    /v1/trainings/{id}:
      parameters: [*byNumber]
      get:
        <<: *reader
        tags: [policies]
        operationId: getTraining
        summary: A training's job, with its recipe and learning curve
        responses: {'200': *job, default: *problem}
      delete:
        <<: *admin
        tags: [policies]
        operationId: deleteTraining
        summary: Cancel a training, or delete one that has ended
        responses: *cancelled
  components:
    schemas:
      PolicyVersion:
        type: object
        required: [name, version, active, created, inputs, outputs, bytes, sha256]
        properties:
          name: *name
          version: *whole
          active: *flag
          created: *time
          inputs: *whole
          outputs: *whole
          behaviors: {type: string, description: 'One for each output, with commas between'}
          observation: *layout
          bytes: *whole
          sha256: *text
          training: {type: integer, description: The job that trained it}
          recipe: {$ref: '#/components/schemas/Recipe'}
          score: *number
      Recipe:
        type: object
        description: What is left out is as the preset has it.
        properties:
          policy: {<<: *name, description: The name to store a version under}
          preset: {enum: [warehouse, classic], default: warehouse}
          seed: {type: integer, default: 1}
          activate: {type: boolean, default: true, description: If it scores no worse than the active version}
          scenarios:
            type: array
            maxItems: 256
            description: Floors of your own. A stored recipe has only their names.
            items: {oneOf: [{$ref: '#/components/schemas/Scenario'}, *text]}
          period: *period
          <<: *rules
          behaviors: {<<: *texts, description: The classic preset's basic behaviours}
          decisions: {type: integer, description: How many to learn from}
          update_every: {type: integer, description: Decisions for each gradient step}
          hidden: {type: integer, description: Units in each of the two layers}
          batch: *whole
          buffer: *whole
          gamma: *number
          learning_rate: *number
          smoothing: {type: number, description: Of the running mean of the network that is kept}
          dueling: *flag
          target_every: *whole
          prioritized: *flag
          double_q: *flag
          n_step: *whole
      Scenario:
        type: object
        required: [robot, horizon_s, robots]
        properties:
          name: *text
          dt: *period
          horizon_s: {type: number, description: The seconds after which it ends}
          <<: *rules
          walls: *walls
          map: {$ref: '#/components/schemas/Map'}
          obstacles: {$ref: '#/components/schemas/Obstacles'}
          robots:
            type: array
            items: {type: object, properties: {id: *text, route: *points, speed: *number, reference: *reference}}
      LearningCurve:
        type: array
        items:
          type: object
          properties: {decisions: *whole, updates: *whole, reward: *number, loss: *number, score: *number}
      TrainingResult:
        type: object
        required: [policy, version, score, activated]
        properties:
          policy: *name
          version: *whole
          score: *number
          activated: *flag
          reason: {type: string, description: Why it was not activated}
          former_version: *whole
          former_score: *number
          curve: {$ref: '#/components/schemas/LearningCurve'}
