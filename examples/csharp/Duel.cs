// Two strafing players shoot at each other in the lab, at 200 ms of ping and 10% loss.
//
//   mcs -unsafe Duel.cs Tickback/*.cs && LD_LIBRARY_PATH=<the folder of libtickback_c.so> mono Duel.exe

using System;
using Tickback;

struct Input {
  public Angles Aim;
  public Bool Fire;
}

struct Player {
  public Vec3 Position;
  public int Cooldown;
}

struct Shot {
  public uint Victim;
}

sealed unsafe class Duel : Rules {
  const uint PlayerType = 1, ShotType = 2;

  int hits;  // On the server, those judged; on a client, those seen.
  Input input;

  internal static Game Describe(Context tb) {
    using (var schema = new Schema()) {
      return schema.Type<Input>(new TypeDef { Role = Role.Command })
          .Field("Aim", new FieldDef { Kind = FieldKind.Angles, Latch = Latch.Look })
          .Field("Fire", new FieldDef { Kind = FieldKind.Bool, Latch = Latch.Trigger })
          .Type<Player>(new TypeDef { Role = Role.Entity, PerClient = 1 })
          .Field("Position", new FieldDef { Kind = FieldKind.Vec3, Step = 1f / 256, Limit = 4096, Lerp = true })
          .Field("Cooldown", new FieldDef { Kind = FieldKind.Int, Max = 64, OwnerOnly = true })
          .Shape(new Hitbox { Shape = Shape.Sphere, Radius = 16 }, at: "Position")
          .Type<Shot>(new TypeDef { Role = Role.Event })
          .Field("Victim", new FieldDef { Kind = FieldKind.EntityId })
          .CreateGame(tb);
    }
  }

  // On both ends. The client predicts it, and replays it.
  protected override void Step(Step step) {
    Input command;
    Player me;
    var row = new Row();
    Context.StepGetInfo(step, out StepInfo info);
    Context.StepInput(step, &command, sizeof(Input));
    if (!Context.StepNextEntity(step, PlayerType, ref row, &me, sizeof(Player))) return;

    Vec3 right = Context.Right(command.Aim);  // Everyone strafes, always.
    me.Position.X = Move(me.Position.X, right.X, info.Dt);
    me.Position.Y = Move(me.Position.Y, right.Y, info.Dt);
    if (me.Cooldown > 0) --me.Cooldown;
    if (command.Fire && me.Cooldown == 0) {
      me.Cooldown = 64;
      Shoot(step, command.Aim);
    }
    Context.StepSet(step, PlayerType, row.Entity, &me, sizeof(Player));
  }

  // Unity's Mono computes floats in double precision. A cast after each operation rounds it as other runtimes do.
  internal static float Move(float position, float direction, float seconds) {
    float speed = (float)(direction * 320);
    float distance = (float)(speed * seconds);
    return (float)(position + distance);
  }

  void Shoot(Step step, Angles aim) {
    Player drawn;
    var row = new Row();
    Context.StepView(step, out View screen);  // The frame that the player saw, even on the server.
    if (!Context.ViewNextOwn(screen, PlayerType, ref row, &drawn, sizeof(Player))) return;
    var ray = new Ray { Origin = drawn.Position, Direction = Context.Forward(aim), Range = 8192 };
    Context.ViewRaycast(screen, ref ray, default(World), out Hit hit);
    var shot = new Shot { Victim = hit.Entity };
    Context.StepEmit(step, ShotType, &shot, sizeof(Shot));
  }

  protected override void Join(Server server, ushort client) {
    var player = new Player { Position = new Vec3 { X = client % 8 * 500, Y = client / 8 * 500 } };
    Context.ServerSpawn(server, PlayerType, client, &player, sizeof(Player), out uint entity);
  }

  protected override void Resolve(Server server) {
    Shot shot;
    for (uint i = 0; Context.ServerEvent(server, ShotType, i, out Event report, &shot, sizeof(Shot)); ++i) {
      if (shot.Victim != 0) ++hits;
    }
  }

  // These two stand in for a MonoBehaviour's Update, before and after its ClientUpdate.

  protected override void BeforeFrame(Client client) {
    Input command = input;
    Context.ClientInput(client, &command, sizeof(Input));
  }

  protected override void AfterFrame(Client client) {
    Player me, rival;
    Row own = new Row(), row = new Row();
    Context.ClientView(client, out View view);
    if (!Context.ViewNextOwn(view, PlayerType, ref own, &me, sizeof(Player))) return;
    while (Context.ViewNextEntity(view, PlayerType, ref row, &rival, sizeof(Player))) {
      if (row.Entity == own.Entity) continue;
      var gap = new Vec3 { X = rival.Position.X - me.Position.X, Y = rival.Position.Y - me.Position.Y };
      input = new Input { Aim = Context.AnglesOf(gap), Fire = true };
    }
    Shot shot;
    for (uint i = 0; Context.ClientEvent(client, ShotType, i, out Event report, &shot, sizeof(Shot)); ++i) {
      if (report.Status == EventStatus.Started && report.Source == own.Owner && shot.Victim != 0) ++hits;
    }
  }

  static int Main() {
    using (var tb = new Context()) {
      var judge = new Duel();
      var gunners = new[] { new Duel(), new Duel() };
      var config = new ServerConfig { User = tb.UserFor(judge) };
      var setup = new LabConfig { Seed = 1 };
      tb.LabCreate(Describe(tb), ref config, ref setup, out Lab lab);
      foreach (Duel gunner in gunners) {
        var player = new ClientConfig { User = tb.UserFor(gunner) };
        Seat seat = Seat(200 * Context.Millisecond, 20 * Context.Millisecond, 0.1);
        tb.LabAdd(lab, ref player, ref seat, out Client client);
      }

      tb.LabRun(lab, 5 * Context.Second);
      long garbage = -GC.GetAllocatedBytesForCurrentThread();
      tb.LabRun(lab, 15 * Context.Second);
      garbage += GC.GetAllocatedBytesForCurrentThread();
      tb.LabFinish(lab);

      int seen = gunners[0].hits + gunners[1].hits;
      Console.WriteLine($"{seen} hits on screen, {judge.hits} on the server; {garbage} bytes of garbage in 15 s");
      tb.LabServer(lab, out Server server);
      tb.ServerGetInfo(server, out ServerInfo match);
      Console.WriteLine($"state hash {match.StateHash:x16}");
      return seen > 0 && seen == judge.hits && garbage == 0 ? 0 : 1;
    }
  }
}
