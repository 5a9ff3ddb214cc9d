"""One conversation as frameworks without a recorded dump would trace it, going by their documented attributes.

The user asks, the model requests `get_stock`, the tool returns `result`, and the model answers. The two model calls
take 100 and 150 input tokens.
"""

import json

QUESTION, ANSWER = "How many pallets are in Leeds?", "Leeds has 37 pallets."
TOOL, ARGUMENTS, MODEL = "get_stock", {"site": "Leeds"}, "gpt-4o"


def openai_steps(result):
    """Each model call's prompt, reply, finish reason and input tokens."""
    question = {"role": "user", "content": QUESTION}
    call = {"id": "c1", "type": "function", "function": {"name": TOOL, "arguments": json.dumps(ARGUMENTS)}}
    request = {"role": "assistant", "content": None, "tool_calls": [call]}
    handed = {"role": "tool", "tool_call_id": "c1", "content": json.dumps(result)}
    answer = {"role": "assistant", "content": ANSWER}
    return ([question], request, "tool_calls", 100), ([question, request, handed], answer, "stop", 150)


def gemini_steps(result):
    question = {"role": "user", "parts": [{"text": QUESTION}]}
    request = {"role": "model", "parts": [{"function_call": {"name": TOOL, "args": ARGUMENTS}}]}
    handed = {"role": "user", "parts": [{"function_response": {"name": TOOL, "response": result}}]}
    answer = {"role": "model", "parts": [{"text": ANSWER}]}
    return ([question], request, "STOP", 100), ([question, request, handed], answer, "STOP", 150)


def flattened(prefix, value):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {key: leaf for name, item in items for key, leaf in flattened(f"{prefix}.{name}", item).items()}
    return {prefix: value}


def loop(steps, model_call, tool_call):
    model_call(*steps[0])
    tool_call()
    model_call(*steps[1])


def chat(finish, tokens):
    usage = {"gen_ai.usage.input_tokens": tokens, "gen_ai.usage.output_tokens": 10}
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": MODEL,
        "gen_ai.response.finish_reasons": [finish],
    } | usage


def execute_tool(result=None, call_id="c1"):
    content = {"gen_ai.tool.call.arguments": result and ARGUMENTS, "gen_ai.tool.call.result": result}
    return {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": TOOL, "gen_ai.tool.call.id": call_id} | content


def older_openllmetry(story, result):
    def flat(message):
        return message | {
            "tool_calls": [{"id": call["id"], **call["function"]} for call in message.get("tool_calls", [])]
        }

    def completion(prompt, reply, finish, tokens):
        facts = {
            "llm.request.type": "chat",
            "gen_ai.request.model": MODEL,
            "gen_ai.usage.prompt_tokens": tokens,
            "gen_ai.usage.completion_tokens": 10,
        }
        facts |= flattened("gen_ai.prompt", [*map(flat, prompt)])
        story.span("openai.chat", facts | flattened("gen_ai.completion", [flat(reply) | {"finish_reason": finish}]))

    entity = {"name": TOOL, "input": json.dumps({"args": [], "kwargs": ARGUMENTS}), "output": json.dumps(result)}
    tool = {"traceloop.span.kind": "tool"} | flattened("traceloop.entity", entity)
    with story.within("ask.workflow", {"traceloop.span.kind": "workflow", "traceloop.entity.name": "ask"}):
        loop(openai_steps(result), completion, lambda: story.span(f"{TOOL}.tool", tool))


def adk_schema_1(story, result):
    def call_llm(prompt, reply, finish, tokens):
        content = {
            "gcp.vertex.agent.llm_request": {"model": MODEL, "contents": prompt},
            "gcp.vertex.agent.llm_response": {"content": reply, "finish_reason": finish},
        }
        story.span(
            "call_llm",
            chat(finish, tokens) | content | {"gen_ai.operation.name": None, "gen_ai.system": "gcp.vertex.agent"},
        )

    content = {
        "gcp.vertex.agent.tool_call_args": ARGUMENTS,
        "gcp.vertex.agent.tool_response": result,
        "gcp.vertex.agent.llm_request": {},
        "gcp.vertex.agent.llm_response": {},
    }
    with story.within("invocation"), story.within("invoke_agent stock", {"gen_ai.operation.name": "invoke_agent"}):
        tool = execute_tool(call_id="adk-5f1c") | content
        loop(gemini_steps(result), call_llm, lambda: story.span(f"execute_tool {TOOL}", tool))


def adk_with_content_in_logs(story, result):
    def generate(prompt, reply, finish, tokens):
        with story.within("generate_content", chat(finish, tokens) | {"gen_ai.operation.name": "generate_content"}):
            for message in prompt:
                story.log("gen_ai.user.message", body={"content": message})
            story.log("gen_ai.choice", body={"content": reply, "index": 0, "finish_reason": finish})

    with story.within("invoke_agent stock", {"gen_ai.operation.name": "invoke_agent"}):
        loop(
            gemini_steps(result), generate, lambda: story.span(f"execute_tool {TOOL}", execute_tool(call_id="adk-5f1c"))
        )


def ag2(story, result):
    def completion(prompt, reply, finish, tokens):
        story.span("chat", chat(finish, tokens) | {"gen_ai.input.messages": prompt, "gen_ai.output.messages": [reply]})
        story.span(
            "record_usage model_call",
            {"ag2.span.type": "usage", "gen_ai.response.model": MODEL, "gen_ai.usage.input_tokens": tokens},
        )

    with story.within("invoke_agent stock", {"gen_ai.operation.name": "invoke_agent"}):
        loop(openai_steps(result), completion, lambda: story.span(f"execute_tool {TOOL}", execute_tool(result)))


def mastra(story, result):
    """One `chat` span covers the whole loop, with the tool inside it."""
    [(prompt, *_), (_, reply, finish, _)] = openai_steps(result)
    generation = chat(finish, 250) | {"gen_ai.input.messages": prompt, "gen_ai.output.messages": [reply]}
    step = {"gen_ai.operation.name": "model_step", "mastra.span.type": "model_step"}
    agent = {
        "gen_ai.operation.name": "invoke_agent",
        "mastra.agent_run.output": {"text": ANSWER},
        "mastra.agent_run.max_steps": 5,
    }
    with story.within("invoke_agent stock", agent), story.within("chat", generation):
        with story.within("model_step", step):
            story.span(f"execute_tool {TOOL}", execute_tool(result, None))
        story.span("model_step", step)


def spring_ai(story, result):
    """Prompts and replies never reach its spans."""
    tool = flattened(
        "spring.ai",
        {
            "kind": "tool_call",
            "tool.definition.name": TOOL,
            "tool.call.arguments": json.dumps(ARGUMENTS),
            "tool.call.result": json.dumps(result),
        },
    )
    with story.within("spring_ai chat_client", {"gen_ai.operation.name": "framework", "spring.ai.kind": "chat_client"}):
        loop(
            openai_steps(result),
            lambda _prompt, _reply, finish, tokens: story.span("chat", chat(finish.upper(), tokens)),
            lambda: story.span(
                f"tool_call {TOOL}", tool | {"gen_ai.operation.name": "framework", "gen_ai.system": "spring_ai"}
            ),
        )
