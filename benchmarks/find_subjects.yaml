# Model-written, model-labelled requests that fit the check of whether a request is about developer tools.
tools: >
  i need to remember user preferences across chats; notice when my model starts giving worse answers; let claude click
  around websites; talk to my bot on the phone; catch bugs before merging; explain a legacy codebase; make a website
  without knowing how to program; cut latency of serving llama; split big text into pieces; rent an h100; text to sql;
  spreadsheet automation; write documentation for me; chinese models; search; customer support bot; privacy friendly
  assistant; data notebooks; snippet manager; summarize meetings; translate text; keep secrets out of prompts; rate
  limiting and retries; figma to react; students learning to program; big context; slack bot; gpu; embedded no server;
  editor; agent; database; orchestration; refactor; debugging; caching; video search; know when the model is making
  things up; make my bot answer from our handbook; several bots working as a team; spend less on tokens; one key for
  every model; speed up my typing in the editor; have ai fix failing builds; chat with a spreadsheet; pull data out of
  invoices; find similar images; teach a model our tone of voice; stop users tricking my chatbot; ship an mvp over the
  weekend; keep my code off other people's servers; let the ai work overnight; see what my agent did step by step;
  swap models without changing code; squeeze a big model onto a small graphics card; search my notes by meaning; get
  feedback on my diff; turn a design into a frontend; wire up apis without programming; give the assistant access to
  my calendar; plan before coding; run a model on a train with no signal; recommendation engine backend; grade answers
  automatically; read a web page for me; write release notes; understand a repo i just joined
other: >
  what's the weather tomorrow; best running shoes under $100; recipe for banana bread; who won the world cup; tell me
  a joke; capital of france; cheap hotel in tokyo; how do i train my dog; best cordless drill; free yoga classes; real
  estate agent in boston; travel agent for italy; memory foam mattress; best laptop for students; python snake care;
  java coffee beans; remove rust from a bike chain; model train set; sandbox for kids; how to lose weight; buy
  bitcoin; file my ohio taxes; iphone case; windows cleaning service; terminal 5 heathrow parking; movie
  recommendations; hello; asdfgh; learn spanish; guitar lessons; car insurance quote; garden tools; how to improve my
  memory; wedding photographer; meaning of life; used toyota corolla; video editor for weddings; accounting software;
  best vpn; dating app; birthday gift for mom; dentist open on sunday; how tall is mount everest; shell station
  nearby; library opening hours; voice lessons; photo editor; how long to boil an egg; sushi delivery tonight;
  symptoms of the flu; who is the president of brazil; convert miles to kilometres; paint colours for a bedroom; best
  budget headphones; when is the next full moon; knitting patterns for beginners; cheap gym membership; get red wine
  out of a carpet; mortgage rates today; things to do in rome; why is the sky blue; fantasy football tips; change a
  flat tyre; good mystery novels; how do volcanoes form; lawn mower under 300; is my cat overweight; concert tickets
  in berlin; rules of chess; best way to learn piano; fashion model agency; postal code for chicago; winter jacket
  sale; how many wells are in the north sea; plan a family trip to tokyo; bus times to the airport; what should i cook
  tonight
