// Players strafe, and fire rails and rockets at each other. A rocket that hits knocks its victim aside. With no
// argument it plays in the lab, at 200 ms of ping and 10% loss. Given HOST:PORT it joins server.cpp for six seconds.

using System;
using Tickback;

struct Input {
  [Look] public Angles Aim;
  [Trigger] public bool Fire;
}

[Sphere(nameof(Position), 16)]
struct Player {
  [Grid(1f / 256, 4096), Lerp] public Vec3 Position;
  [Between(0, 64), OwnerOnly] public int Cooldown;
}

struct Rocket { public Flight Flight; }

struct Shot { public EntityId Victim; public bool ByRocket; }

struct Knock { [Grid(1, 64)] public Vec3 Push; }

sealed class Duel : Game {
  static readonly Ballistics Rockets = new Ballistics { Speed = 9000, Range = 2000 };

  Input input;
  int hitsSeen, hitsConfirmed, rocketHits;

  protected override void Describe(Types types) {
    types.Command<Input>();
    types.Entity<Player>(perClient: 1);
    types.Entity<Rocket>(perClient: 2);
    types.Event<Shot>();
    types.Effect<Knock>();
  }

  // It runs on both ends. The client predicts it, and replays it after a correction.
  protected override void Step(Step step) {
    Input command = step.Input<Input>();
    foreach (Entity<Rocket> rocket in step.Own<Rocket>()) {
      Impacts impacts = rocket.State.Flight.Fly(step, Rockets);
      if (!impacts.Ended) continue;
      step.Emit(new Shot { Victim = impacts.Last.Entity, ByRocket = true });
      step.Despawn(rocket.Id);
    }
    foreach (Entity<Player> player in step.Own<Player>()) {
      ref Player me = ref player.State;
      foreach (Knock knock in step.Effects<Knock>()) me.Position += knock.Push;
      me.Position += command.Aim.Right * (float)(100 * step.Dt);
      if (me.Cooldown > 0) --me.Cooldown;
      if (!command.Fire || me.Cooldown > 0) continue;
      me.Cooldown = 32;
      if (!step.TryDrawn(out Player drawn)) continue;
      View screen = step.View;  // The frame that the player saw, even on the server.
      step.Emit(new Shot { Victim = screen.Raycast(new Ray(drawn.Position, command.Aim.Forward)).Entity });
      var fired = new Rocket();
      if (!fired.Flight.Launch(step, Rockets, new Barrel(drawn.Position, command.Aim.Forward)).Ended) step.Spawn(fired);
    }
  }

  protected override void Join(Server server, ClientId client) =>
    server.Spawn(new Player { Position = new Vec3(client.Value * 500, 0, 0) }, client);

  protected override void Resolve(Server server) {
    foreach (var (_, shot) in server.Events<Shot>()) {
      if (!shot.ByRocket || shot.Victim == EntityId.None) continue;
      server.Apply(server.OwnerOf(shot.Victim), new Knock { Push = new Vec3(0, 8, 0) });
    }
  }

  // These two stand in for an engine's frame, before and after it updates the client.
  protected override void BeforeFrame(Client client) => client.Input(input);

  protected override void AfterFrame(Client client) {
    if (!client.View.TrySelf(out Player me)) return;
    ClientId self = client.View.Info.Viewer;
    foreach (Seen<Player> rival in client.View.All<Player>()) {
      if (client.View.OwnerOf(rival.Id) != self) input = new Input { Aim = Angles.Of(rival.State.Position - me.Position), Fire = true };
    }
    foreach (var (report, shot) in client.Events<Shot>()) {
      if (report.Source != self || shot.Victim == EntityId.None) continue;
      if (report.Status == EventStatus.Started) ++hitsSeen;
      if (report.Status == EventStatus.Confirmed) (hitsConfirmed, rocketHits) = (hitsConfirmed + 1, rocketHits + (shot.ByRocket ? 1 : 0));
    }
  }

  static int Main(string[] words) {
    using var context = new Context();
    var game = new Duel();
    Client client;
    if (words.Length == 0) {
      var lab = new Lab(context, new Duel());
      var seat = new Seat { Ping = Duration.FromMilliseconds(200), Jitter = Duration.FromMilliseconds(20), Loss = 0.1 };
      client = lab.Add(game, seat);
      lab.Add(new Duel(), seat);
      lab.Run(Duration.FromSeconds(20));
      lab.Finish();
    } else {
      Address server = Address.Resolve(context, words[0]);
      UdpSocket socket = UdpSocket.BindToReach(context, server);
      client = Client.Connect(context, game, Clock.Now, new ClientConfig { Server = server });
      for (Duration end = Clock.Now + Duration.FromSeconds(6); client.Info.State != ConnectionState.Disconnected;) {
        if (Clock.Now > end) client.Leave();
        socket.Receive(Clock.Now, client);
        game.BeforeFrame(client);
        client.Update(Clock.Now);
        socket.Send(client);
        game.AfterFrame(client);
        Clock.SleepUntil(Clock.Now + Duration.FromMilliseconds(5));
      }
    }
    ClientInfo info = client.Info;
    Console.WriteLine($"{game.hitsSeen} hits on screen, {game.hitsConfirmed} on the server, {game.rocketHits} of them rockets; " +
                      $"{info.Corrections} corrections; {info.Reason} {info.Detail}");
    return game.hitsSeen > 0 && game.hitsSeen == game.hitsConfirmed ? 0 : 1;
  }
}
